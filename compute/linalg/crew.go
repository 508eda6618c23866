package linalg

import (
	"runtime"
	"sync/atomic"
	"time"
)

// Parallel calls do(0), …, do(n−1), on all cores, and starts them in that order. A panic in a call is raised
// again in the caller, where it can be recovered.
func Parallel(n int, do func(i int)) {
	helpers := min(n, runtime.GOMAXPROCS(0)) - 1
	if helpers <= 0 {
		for i := range n {
			do(i)
		}
		return
	}
	b := &batch{size: n, do: do, finished: make(chan struct{})}
	for range helpers {
		if claimIdle() {
			offers <- b
		} else {
			go serve(b)
		}
	}
	b.work()
	if _, ok := poll(b.finished); !ok {
		<-b.finished
	}
	if cause := b.failure.Load(); cause != nil {
		panic(*cause)
	}
}

// A batch is the calls of one Parallel.
type batch struct {
	size        int
	do          func(i int)
	next, ended atomic.Int64
	finished    chan struct{}
	failure     atomic.Pointer[any]
}

// work makes calls until none is left to start.
func (b *batch) work() {
	for i := int(b.next.Add(1)) - 1; i < b.size; i = int(b.next.Add(1)) - 1 {
		b.do(i)
		b.endCall()
	}
}

func (b *batch) endCall() {
	if int(b.ended.Add(1)) == b.size {
		close(b.finished)
	}
}

// help is work for another goroutine, to which it passes a panic.
func (b *batch) help() {
	defer func() {
		if cause := recover(); cause != nil {
			b.failure.Store(&cause)
			b.endCall()
		}
	}()
	b.work()
}

// Waking a core takes about 0.1 ms in a virtual machine, which is as long as many batches, and one batch mostly follows
// another. So a goroutine that runs out of work stays awake for twice that time. It gives way to any other that can run.
const linger = 200 * time.Microsecond

var (
	// idle counts the helpers that linger, less those that have been promised an offer.
	idle atomic.Int64
	// offers has room, so that a caller need not wait for the helper's next look.
	offers = make(chan *batch, runtime.NumCPU())
)

// claimIdle takes one from idle, if that is positive.
func claimIdle() bool {
	for n := idle.Load(); n > 0; n = idle.Load() {
		if idle.CompareAndSwap(n, n-1) {
			return true
		}
	}
	return false
}

// serve helps with a batch, and with those that follow it closely.
func serve(b *batch) {
	for {
		b.help()
		idle.Add(1)
		switch next, offered := poll(offers); {
		case offered:
			b = next
		case claimIdle():
			return
		default: // one was promised just now
			b = <-offers
		}
	}
}

// poll receives from a channel, without sleeping, or gives up after lingering.
func poll[T any](channel <-chan T) (value T, ok bool) {
	for start := time.Now(); time.Since(start) < linger; runtime.Gosched() {
		select {
		case value = <-channel:
			return value, true
		default:
		}
	}
	return value, false
}

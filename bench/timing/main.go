// Timing times every view, for every family on each of its domains, through the page, each
// export and the command. It builds the program of the current directory, and prints Markdown:
//
//	go run ./bench/timing
//	go run ./bench/timing -view entropy -family matern -seed 2
//	go run ./bench/timing -extreme -cpu -share 0.2
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"

	"github.com/entroscope/entroscope/bench/program"
)

var (
	seed       = flag.Uint64("seed", 1, "the seed of the parameters")
	share      = flag.Float64("share", 1, "the share of the figures to time")
	onlyView   = flag.String("view", "", "time only this view")
	onlyFamily = flag.String("family", "", "time only this family")
	onlyRoute  = flag.String("interface", "", "time only through this: page, command, or a format such as json")
	extreme    = flag.Bool("extreme", false, "draw kernels from their whole ranges, with d to 1,000, ε to 1e-100 and indices to 1e15")
	ends       = flag.Bool("ends", false, "put most parameters at one end of their range")
	byCPU      = flag.Bool("cpu", false, "time the command alone, by its processor time, as suits a busy machine")
	verbose    = flag.Bool("v", false, "log each figure as it is timed")
	binary     = flag.String("binary", "", "a built program to start, in place of building one")
)

func main() {
	flag.Parse()
	if *byCPU {
		*onlyRoute = commandRoute
	}
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	s, err := program.Start(*binary)
	if err != nil {
		return err
	}
	defer s.Stop()
	var timed []timing
	var failures []error
	refused := 0
	for _, j := range jobs() {
		t, err := measure(s, j)
		switch {
		case errors.Is(err, program.ErrRefused): // such as the supremum norm of a bare spectrum
			refused++
		case err != nil:
			failures = append(failures, err)
		default:
			if timed = append(timed, t); *verbose {
				log.Print(t)
			}
		}
	}
	if len(timed) == 0 {
		return errors.Join(append(failures, errors.New("no figure was timed: check the flags"))...)
	}
	fmt.Printf("%d figures of seed %d on %d cores, and %d more that do not apply. Times are in ms, as median / worst.\n",
		len(timed), *seed, runtime.NumCPU(), refused)
	report(os.Stdout, timed)
	return errors.Join(failures...)
}

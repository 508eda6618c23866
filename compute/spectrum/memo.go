package spectrum

import "sync"

// A Memo keeps the work of one solver that does not depend on the need, as one figure may solve a kernel to several depths.
// Its zero value is empty, and a nil one keeps nothing.
type Memo struct{ results sync.Map }

// Recall does some work, unless the memo has its result.
func Recall[T any](m *Memo, key any, work func() (T, error)) (T, error) {
	if m == nil {
		return work()
	}
	if result, ok := m.results.Load(key); ok {
		return result.(T), nil
	}
	result, err := work()
	if err == nil {
		m.results.Store(key, result)
	}
	return result, err
}

package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// The rule for a cold figure without data. It may not pass mostTime or mostMegabytes. That of one
// kernel, with parameters from the sliders and the usual number of points, may not pass slowTime.
const (
	mostTime, slowTime = 2 * time.Second, 500 * time.Millisecond
	mostMegabytes      = 300
)

func report(w io.Writer, all []timing) {
	plain := filter(all, func(t timing) bool { return t.kernel == nil || !t.kernel.NeedsData() })
	table(w, "View", plain, func(t timing) string { return strings.TrimSpace(t.view.Name + " " + t.query.Get("norm")) })
	table(w, "Family", filter(all, func(t timing) bool { return t.kernel != nil }), func(t timing) string {
		if t.kernel.NeedsData() {
			return "any, on the demo data"
		}
		return t.kernel.Family.Name
	})
	table(w, "Interface", plain, func(t timing) string { return t.route })

	usual := filter(plain, func(t timing) bool { return !t.tenfold })
	if len(usual) == 0 {
		return
	}
	median, _ := spread(usual, cold)
	broken := filter(plain, func(t timing) bool {
		return t.cold > mostTime || t.megabytes > mostMegabytes || t.kernel != nil && !*extreme && !t.tenfold && t.cold > slowTime
	})
	fmt.Fprintf(w, "\nWithout data, the median of %d cold figures is %s ms. Figures that break the rule: %d.\n\n",
		len(usual), milliseconds(median), len(broken))
	slices.SortFunc(broken, func(a, b timing) int { return cmp.Compare(b.cold, a.cold) })
	for _, t := range broken {
		fmt.Fprintln(w, "-", t)
	}
}

// table has a row for each name, in the order of their first timings.
func table(w io.Writer, heading string, all []timing, name func(timing) string) {
	fmt.Fprintf(w, "\n| %s | Figures | Cold | Warm | Cold, 10× points | Warm, 10× points | Peak MB |\n|---|--:|--:|--:|--:|--:|--:|\n", heading)
	for len(all) > 0 {
		row := name(all[0])
		group := filter(all, func(t timing) bool { return name(t) == row })
		all = filter(all, func(t timing) bool { return name(t) != row })
		fmt.Fprintf(w, "| %s | %d ", row, len(group))
		for _, tenfold := range []bool{false, true} {
			sized := filter(group, func(t timing) bool { return t.tenfold == tenfold })
			fmt.Fprintf(w, "| %s | %s ", cell(sized, cold), cell(sized, warm))
		}
		peak := slices.MaxFunc(group, func(a, b timing) int { return cmp.Compare(a.megabytes, b.megabytes) })
		if peak.megabytes > 0 {
			fmt.Fprintf(w, "| %.0f |\n", peak.megabytes)
		} else {
			fmt.Fprintln(w, "| |")
		}
	}
}

func cold(t timing) time.Duration { return t.cold }
func warm(t timing) time.Duration { return t.warm }

func cell(group []timing, of func(timing) time.Duration) string {
	if group = filter(group, func(t timing) bool { return of(t) > 0 }); len(group) == 0 {
		return ""
	}
	median, worst := spread(group, of)
	return milliseconds(median) + " / " + milliseconds(worst)
}

func spread(group []timing, of func(timing) time.Duration) (median, worst time.Duration) {
	var times []time.Duration
	for _, t := range group {
		times = append(times, of(t))
	}
	slices.Sort(times)
	return times[len(times)/2], times[len(times)-1]
}

func milliseconds(d time.Duration) string {
	if d < 10*time.Millisecond {
		return fmt.Sprintf("%.1f", 1000*d.Seconds())
	}
	return fmt.Sprint(d.Round(time.Millisecond).Milliseconds())
}

func filter(all []timing, keep func(timing) bool) []timing {
	return slices.DeleteFunc(slices.Clone(all), func(t timing) bool { return !keep(t) })
}

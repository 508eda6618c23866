package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/url"
	"slices"
	"strconv"

	"github.com/entroscope/entroscope/compute"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/kernel/family"
	"github.com/entroscope/entroscope/compute/param"
	"github.com/entroscope/entroscope/compute/param/paramtest"
	_ "github.com/entroscope/entroscope/compute/views" // registers the views
	"github.com/entroscope/entroscope/server/render"
)

// A job is one figure, and the interface to ask for it through.
type job struct {
	view    *compute.View
	kernel  *kernel.Kernel // nil if the view takes none
	query   url.Values
	route   string
	tenfold bool // it has ten times the usual points
}

// The interfaces that are not formats.
const pageRoute, commandRoute = "page", "command"

func routes() []string {
	if *onlyRoute != "" {
		return []string{*onlyRoute}
	}
	names := []string{pageRoute}
	for _, format := range render.Formats() {
		names = append(names, format.Name)
	}
	return append(names, commandRoute)
}

// jobs has every view in each of its norms, with a kernel of each family, domain and class of
// dimension. Each takes one interface, and one in four has ten times the points.
func jobs() (all []job) {
	random, routes := rand.New(rand.NewPCG(*seed, 0)), routes()
	for _, view := range compute.Views() {
		if *onlyView != "" && view.Name != *onlyView || *onlyFamily != "" && view.Kernels == nil {
			continue
		}
		for _, norm := range norms(view) {
			kernels := make([]*kernel.Kernel, len(routes))
			if view.Kernels != nil {
				kernels = drawKernels(random)
			}
			first := random.IntN(len(routes))
			for i, k := range kernels {
				j := job{view: view, kernel: k, route: routes[(first+i)%len(routes)]}
				if j.ask(norm, random); random.Float64() < *share {
					all = append(all, j)
				}
			}
		}
	}
	return all
}

func norms(view *compute.View) (names []string) {
	p, ok := param.Find(view.Params, "norm")
	if !ok {
		return []string{""}
	}
	for _, o := range p.Options {
		names = append(names, o.Value)
	}
	return names
}

// ask draws the job's query. Its title is new, so that the figure is not in the server's cache.
func (j *job) ask(norm string, random *rand.Rand) {
	j.query = url.Values{"title": {fmt.Sprint("Figure ", random.Uint32())}}
	for key, value := range paramtest.Draw(j.view.Params, paramtest.Spread{Ends: *ends}, random) {
		j.query.Set(key, value)
	}
	if j.kernel != nil {
		j.query.Set("k", j.kernel.String())
	}
	if norm != "" {
		j.query.Set("norm", norm)
	}
	steps, ok := param.Find(j.view.Params, "steps")
	if j.tenfold = ok && !*extreme && random.IntN(4) == 0; j.tenfold {
		j.query.Set("steps", steps.Default+"0")
	}
	if end, ok := param.Find(j.view.Params, "to"); ok && *extreme && random.IntN(2) == 0 {
		if end.Kind == param.Integer {
			j.query.Set("to", param.Format(end.Max))
		} else {
			j.query.Set("from", "1e-"+[]string{"12", "30", "97"}[random.IntN(3)])
		}
	}
}

// drawKernels draws a kernel for each family and domain, in 1, 2, 3 and more dimensions, on a box and under a density.
func drawKernels(random *rand.Rand) (kernels []*kernel.Kernel) {
	for _, family := range family.All() {
		if *onlyFamily != "" && family.Name != *onlyFamily {
			continue
		}
		for _, domain := range domains(family, random) {
			if k := drawKernel(family, domain, random); k != nil {
				kernels = append(kernels, k)
			}
		}
	}
	return kernels
}

func domains(family *kernel.Family, random *rand.Rand) (all []map[string]string) {
	if _, ok := param.Find(family.Own, "data"); ok {
		return nil // a matrix or a spectrum that the user gives
	}
	if family.On == nil {
		return make([]map[string]string, 2)
	}
	for _, on := range family.On {
		if on == kernel.OnData {
			all = append(all, map[string]string{"on": on, "data": "demo"})
			continue
		}
		many := 4 + random.IntN(17)
		if *extreme {
			many = []int{4, 6, 20, 100, kernel.MaxDim}[random.IntN(5)]
		}
		for _, d := range []int{1, 2, 3, many} {
			all = append(all, map[string]string{"on": on, "d": strconv.Itoa(d)})
		}
		if on == kernel.OnCube { // a box with unequal sides, and a density
			all = append(all, map[string]string{"d": "2", "lo": "0/0", "hi": fmt.Sprintf("1/%.2f", 1+3*random.Float64())},
				map[string]string{"d": strconv.Itoa(1 + random.IntN(2)), "density": fmt.Sprintf("exp(-%.2f*x^2)", 4*random.Float64())})
		}
	}
	return all
}

// drawKernel returns nil if it finds no valid parameters. It moves the variance a little
// off the slider's values, which keeps the spectrum out of the server's cache.
func drawKernel(family *kernel.Family, domain map[string]string, random *rand.Rand) *kernel.Kernel {
	common := slices.DeleteFunc(family.Params(), func(p param.Param) bool {
		_, own := param.Find(family.Own, p.Key)
		return own || p.On != nil && !slices.Contains(p.On, domain["on"])
	})
	for range 100 {
		given := paramtest.Draw(common, paramtest.Spread{Ends: *ends}, random)
		maps.Copy(given, paramtest.Draw(family.Own, paramtest.Spread{Extreme: *extreme, Ends: *ends}, random))
		maps.Copy(given, domain)
		variance, _ := strconv.ParseFloat(given["variance"], 64)
		given["variance"] = fmt.Sprintf("%.6g", variance*(1-random.Float64()/100))
		if k, err := family.New(given); err == nil {
			return k
		}
	}
	return nil
}

package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"slices"

	"github.com/entroscope/entroscope/compute"
	"github.com/entroscope/entroscope/compute/figure"
	"github.com/entroscope/entroscope/compute/kernel"
	"github.com/entroscope/entroscope/compute/kernel/family"
	"github.com/entroscope/entroscope/compute/param"
	"github.com/entroscope/entroscope/compute/table"
)

// kernelFlags are the flags of every view that takes kernels.
type kernelFlags struct {
	K     []string `short:"k" name:"k" sep:"none" placeholder:"KERNEL" help:"A kernel, such as matern:nu=1.5. Repeat it to compare."`
	Label []string `sep:"none" placeholder:"TEXT" help:"A label for each -k, in order."`

	Points         string   `group:"Data" placeholder:"FILE" help:"Points, a row each, for kernels with on=data; - is standard input."`
	Gram           string   `group:"Data" placeholder:"FILE" help:"A Gram matrix, drawn as one more kernel."`
	Eigenvalues    string   `group:"Data" placeholder:"FILE" help:"Eigenvalues, with optional multiplicities, drawn as one more kernel."`
	Columns        []string `group:"Data" placeholder:"NAME" help:"The columns to use, by name or by number from 1."`
	Weights        string   `group:"Data" placeholder:"COLUMN" help:"The points' weights, such as the areas of a mesh's nodes."`
	Target         string   `group:"Data" placeholder:"COLUMN" help:"The points' responses. Default: a column that is named as a label."`
	Standardize    bool     `group:"Data" help:"Give each column of points mean 0 and population standard deviation 1."`
	DropIncomplete bool     `group:"Data" help:"Leave out rows with a missing or non-finite cell."`
	Sheet          string   `group:"Data" placeholder:"NAME" help:"The sheet of a workbook, or the array of an .npz file."`
}

func (f kernelFlags) path(kind table.Kind) string {
	return map[table.Kind]string{table.Points: f.Points, table.Gram: f.Gram, table.Eigenvalues: f.Eigenvalues}[kind]
}

// addKernels puts the kernels in the query: those of -k, and one for each file that is a kernel in itself.
func (f kernelFlags) addKernels(query url.Values) error {
	if f.Points != "" && !anyOnData(f.K) {
		return param.Errorf("points", "--points needs a kernel with on=data, as in -k gaussian:sigma=1,on=data")
	}
	if f.Points == "" && f.Weights+f.Target != "" {
		return param.Errorf("points", "--weights and --target name columns of the points: give --points FILE")
	}
	query["k"], query["label"] = f.K, f.Label
	for _, kind := range []table.Kind{table.Gram, table.Eigenvalues} {
		if f.path(kind) != "" {
			query.Add("k", string(kind)+":data="+string(kind))
		}
	}
	return nil
}

// anyOnData reports whether a kernel is on data. One that does not parse counts,
// so that its own error is the one reported.
func anyOnData(specs []string) bool {
	return slices.ContainsFunc(specs, func(spec string) bool {
		k, err := family.Parse(spec)
		return err != nil || k.On() == kernel.OnData && k.DataID() == ""
	})
}

// dataFiles are the files of one command. Each is read when it is first needed.
type dataFiles struct {
	kernelFlags
	console *console
	loaded  []*table.Dataset
	notes   []figure.Note // on the columns used
}

// dataset is the Data of a compute.Env. A kernel that names no data set gets the points.
func (f *dataFiles) dataset(_ context.Context, id string) (*table.Dataset, error) {
	if id == table.DemoID {
		data, _ := table.Demo()
		return data, nil
	}
	kind := cmp.Or(table.Kind(id), table.Points)
	if id == "" && f.Points == "" && f.Gram+f.Eigenvalues != "" {
		return nil, param.Errorf("data", "--gram and --eigenvalues each add a kernel of their own: leave out this -k, or give it --points FILE")
	}
	if f.path(kind) == "" {
		return nil, param.Errorf("data", "this kernel needs data: give --points FILE, --gram FILE or --eigenvalues FILE, or write data=%s",
			table.DemoID)
	}
	if i := slices.IndexFunc(f.loaded, func(d *table.Dataset) bool { return d.Kind == kind }); i >= 0 {
		return f.loaded[i], nil
	}
	data, report, err := f.read(kind)
	if err != nil {
		return nil, err
	}
	f.loaded = append(f.loaded, data)
	if kind != table.Gram {
		f.notes = append(f.notes, figure.Note{Text: fmt.Sprintf("Columns of the %s: %s.", kind, report.UsedColumns())})
	}
	return data, nil
}

func (f *dataFiles) read(kind table.Kind) (*table.Dataset, *table.Report, error) {
	ctx, in, name := f.console.ctx, f.console.Stdin, f.path(kind)
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, nil, param.Errorf(string(kind), "--%s: %v", kind, err)
		}
		defer file.Close()
		in = file
	}
	options := table.Options{Kind: kind, DropIncomplete: f.DropIncomplete, Sheet: f.Sheet}
	if kind == table.Points || f.Points == "" {
		options.Columns, options.Standardize, options.Weights, options.Target = f.Columns, f.Standardize, f.Weights, f.Target
	}
	data, report, err := table.Read(ctx, in, options)
	if err != nil && ctx.Err() == nil {
		return nil, nil, param.Errorf(string(kind), "%s: %v", name, err)
	}
	return data, report, err
}

// forOwner returns the figure as the command prints it: without the ids that stood for
// the files, and with the names of their columns.
func (f *dataFiles) forOwner(fig *figure.Figure) *figure.Figure {
	own := compute.Anonymous(fig)
	for i, k := range fig.Kernels {
		own.Kernels[i].Details, own.Kernels[i].Warnings = k.Details, k.Warnings
	}
	own.Notes = slices.Concat(f.notes, own.Notes)
	return own
}

package cli

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/entroscope/entroscope/compute"
)

// invoke runs a command line with the given standard input.
func invoke(stdin string, args ...string) (status int, stdout, stderr string) {
	var out, errs bytes.Buffer
	status = Run(context.Background(), args, Env{Stdin: strings.NewReader(stdin), Stdout: &out, Stderr: &errs})
	return status, out.String(), errs.String()
}

func output(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	status, stdout, stderr := invoke(stdin, args...)
	if status != 0 {
		t.Fatalf("%v: exit %d: %s", args, status, stderr)
	}
	return stdout
}

func firstPoints(t *testing.T, stdin string, args ...string) []map[string]any {
	t.Helper()
	var answer struct {
		Kernels []struct{ Points []map[string]any }
	}
	if err := json.Unmarshal([]byte(output(t, stdin, append(args, "--format", "json")...)), &answer); err != nil {
		t.Fatal(err)
	}
	return answer.Kernels[0].Points
}

func TestHelpAndVersion(t *testing.T) {
	if got := output(t, "", "--version"); !strings.Contains(got, compute.Version) {
		t.Errorf("--version printed %q", got)
	}
	overview := output(t, "", "--help")
	for _, view := range compute.Views() {
		help := output(t, "", view.Name, "--help")
		for _, p := range view.Params {
			if !strings.Contains(overview, view.Name) || !strings.Contains(help, "--"+p.Key) {
				t.Errorf("the help lacks %s --%s", view.Name, p.Key)
			}
		}
	}
}

func TestBadInputExitsWith2(t *testing.T) {
	for line, word := range map[string]string{
		"entropy -k gausian":                               "gaussian",
		"entropy -k brownian --eps -1":                     "eps",
		"entropy --nrom sup":                               "--norm",
		"entropy --format docx":                            "format",
		"entropie":                                         "entropy",
		"spectrum --index 1e16":                            "index",
		"spectrum -k gaussian:on=data":                     "--points",
		"spectrum -k gaussian --points x.csv":              "on=data",
		"spectrum -k gram --gram x.csv":                    "kernel of their own",
		"spectrum -k gaussian:on=data --points absent.csv": "absent.csv",
	} {
		if status, stdout, stderr := invoke("", strings.Fields(line)...); status != exitBadInput || stdout != "" || !strings.Contains(stderr, word) {
			t.Errorf("%s: exit %d, %q", line, status, stderr)
		}
	}
}

func TestJSONAndCSVHoldTheSameNumbers(t *testing.T) {
	args := []string{"entropy", "-k", "brownian", "--label", "=1+1", "--eps", "0.001"}
	point := firstPoints(t, "", args...)[0]
	file := filepath.Join(t.TempDir(), "figure.csv")
	output(t, "", append(args, "-o", file)...)
	text, _ := os.ReadFile(file)
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil || len(rows) != 2 {
		t.Fatalf("the CSV is %q: %v", text, err)
	}
	cell := func(name string) string { return rows[1][slices.Index(rows[0], name)] }
	for _, side := range []string{"lower", "upper"} {
		if got, _ := strconv.ParseFloat(cell(side), 64); got != point[side] {
			t.Errorf("%s is %v in the CSV and %v in the JSON", side, got, point[side])
		}
	}
	if cell("grade") != "proved" || cell("label") != "'=1+1" {
		t.Errorf("the row is %q", rows[1])
	}
}

func TestTheTableRoundsOutwards(t *testing.T) {
	// λ₁ = 4/π² = 0.405284734…
	if got := strings.Join(strings.Fields(output(t, "", "spectrum", "-k", "brownian", "--index", "1")), " "); !strings.Contains(got, "1 0.4052847 0.4052848 0.4052847 proved") {
		t.Errorf("the table is %s", got)
	}
}

func TestAnUnderflowIsNullWithItsLogarithm(t *testing.T) {
	point := firstPoints(t, "", "spectrum", "-k", "geometric:ratio=0.5", "--index", "5001")[0]
	if point["value"] != nil || math.Abs(point["log_value"].(float64)+5000*math.Ln2) > 1e-9 {
		t.Errorf("2⁻⁵⁰⁰⁰ is %v", point)
	}
}

func TestAnEntryForAFigureOnAFileHasNoAddress(t *testing.T) {
	if entry := output(t, "0.5\n0.25\n", "entropy", "--eigenvalues", "-", "--format", "bib"); strings.Contains(entry, `\url`) {
		t.Errorf("no instance could open the address in\n%s", entry)
	}
}

func TestDataFiles(t *testing.T) {
	for _, c := range []struct {
		stdin, line string
		want        float64
	}{
		{"t,name\n0,a\n1,b\n", "-k laplace:on=data --points -", (1 + 1/math.E) / 2},
		{"t,u\n0,5\n1,9\n", "-k laplace:on=data --points - --columns u --standardize", (1 + math.Exp(-2)) / 2},
		{"2,1\n1,2\n", "--gram -", 1.5},
		{"0.25\n0.5\n", "--eigenvalues -", 0.5},
		{"", "-k constant:on=data,data=demo", 1},
	} {
		point := firstPoints(t, c.stdin, strings.Fields("spectrum --index 1 "+c.line)...)[0]
		if got := point["value"].(float64); math.Abs(got-c.want) > 1e-12 {
			t.Errorf("%s: λ₁ = %v, want %v", c.line, got, c.want)
		}
	}
}

func TestTheCommandNamesTheColumnsUsed(t *testing.T) {
	for _, c := range []struct{ stdin, line, want string }{
		{"id,breadth,depth\n1,0.5,2\n2,1.5,3\n", "-k laplace:on=data --points -", "Columns of the points: breadth, depth."},
		{"[[1, 2, 3], [4, 5, 7]]", "-k laplace:on=data --points -", "Columns of the points: columns 1 to 3."},
		{"lambda,rank\n0.5,1\n0.25,2\n", "--eigenvalues -", `an index: column 2 ("rank")`},
	} {
		if got := output(t, c.stdin, strings.Fields("spectrum --index 1 "+c.line)...); !strings.Contains(got, c.want) {
			t.Errorf("%s printed %s", c.line, got)
		}
	}
}

// Package cli holds the commands: one for each view, and those that run and look after a server.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/entroscope/entroscope/compute"
	"github.com/entroscope/entroscope/compute/param"
)

// The exit statuses, beside 0.
const (
	exitFailure  = 1
	exitBadInput = 2
)

// Env is what a command may touch of the process.
type Env struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Files          fs.FS // the project's own: the dashboard's web/, and the manual
}

// A console is the one argument of each command's Run.
type console struct {
	ctx context.Context
	Env
}

type commandLine struct {
	Version kong.VersionFlag `help:"Print the version."`
	Server  serverCommands   `embed:""`
	Kernels kernelsCommand   `cmd:"" help:"List the kernel families and their parameters."`
}

// Main runs the process's command line with its standard streams and signals, and exits.
func Main(files fs.FS) {
	// This is never touched, so it takes no memory of its own. The collector counts it as live, and lets that much more garbage
	// gather. Without it a slow figure, which keeps only some megabytes, is interrupted dozens of times and takes about 6% longer.
	heapFloor := make([]byte, 16<<20)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second interrupt kills at once
	status := Run(ctx, os.Args[1:], Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Files: files})
	runtime.KeepAlive(heapFloor)
	os.Exit(status)
}

// Run carries out a command line and returns the exit status. The work stops when ctx ends.
func Run(ctx context.Context, args []string, env Env) int {
	c := &console{ctx, env}
	answered := false // by --help or --version
	commands, options := viewCommands(args)
	parser := kong.Must(new(commandLine), append(options,
		kong.Name("entroscope"),
		kong.Description("True bounds on the ε-entropy of kernel classes."),
		kong.Vars{"version": "entroscope " + compute.Version},
		kong.Writers(c.Stdout, c.Stderr),
		kong.Exit(func(int) { answered = true }),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.WithHyphenPrefixedParameters(true),
	)...)
	parsed, err := parser.Parse(args)
	if answered {
		return 0
	}
	if err != nil {
		err = explain(err, parser, args)
	} else if command, ok := commands[parsed.Command()]; ok {
		err = command.run(c)
	} else {
		err = parsed.Run(c)
	}
	if err == nil {
		return 0
	}
	fmt.Fprintln(c.Stderr, "entroscope:", err)
	if _, ok := errors.AsType[*kong.ParseError](err); ok || param.IsBadInput(err) {
		return exitBadInput
	}
	return exitFailure
}

// explain suggests a command for a mistyped one, which kong takes for an argument of serve.
func explain(err error, parser *kong.Kong, args []string) error {
	var names []string
	for _, command := range parser.Model.Children {
		names = append(names, command.Name)
	}
	if len(args) == 0 || strings.HasPrefix(args[0], "-") || slices.Contains(names, args[0]) {
		return err
	}
	return param.Unknown("command", "command", args[0], names)
}

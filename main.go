// Streetcut splits street photos into classes, cars and people. Run it for the web app, or with --help.
package main

import (
	"os"

	"streetcut/cli"
)

func main() { os.Exit(cli.Run(os.Args[1:], os.Stdout, os.Stderr)) }

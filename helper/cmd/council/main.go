// Council puts a question, plan or diff before models from several vendors.
package main

import (
	"os"

	"claude-council/helper/internal/cli"
)

func main() {
	os.Exit(cli.Main(cli.Process{Args: os.Args[1:], Environ: os.Environ(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}))
}

// Package shop has the samples that the demo, the pictures and the manual share: a small project whose
// uncommitted change has a bug, and models of three vendors that give written-out answers about it.
package shop

import (
	"embed"
	"errors"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/txtar"
	"gopkg.in/yaml.v3"
)

//go:embed project.txtar commands.sh faults.yaml answers
var files embed.FS

// Seats are the providers that have answers of their own. Any other answers as one of these.
var Seats = []string{"openai", "anthropic", "gemini"}

// Commands defines shell functions that take the project through its story. The first to call is begin-shop.
func Commands() string { return string(read("commands.sh")) }

// Write puts the project's files in dir, as they are on its main branch.
func Write(dir string) (err error) {
	for _, file := range txtar.Parse(read("project.txtar")).Files {
		path := filepath.Join(dir, file.Name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, file.Data, 0o644))
	}
	return err
}

func read(name string) []byte {
	data, err := files.ReadFile(name)
	check(err)
	return data
}

func load[T any](name string) (value T) {
	check(yaml.Unmarshal(read(name), &value))
	return value
}

// check panics, since only a mistake in the embedded files can cause an error.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

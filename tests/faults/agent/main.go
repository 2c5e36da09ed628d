// Agent plays Codex in the fault campaign. It prints whatever the fake server
// sends for its prompt, and like a real agent it has a child that would outlive it.
package main

import (
	"bytes"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
)

func main() {
	if err := relay(); err != nil {
		log.Fatal(err)
	}
}

func relay() error {
	if err := exec.Command("sleep", "60").Start(); err != nil {
		return err
	}
	server, err := os.ReadFile(filepath.Join(os.Getenv("HOME"), "server"))
	if err != nil {
		return err
	}
	prompt, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	body, _ := json.Marshal(map[string]string{"input": string(prompt)})
	response, err := http.Post(string(server)+"/responses", "application/json", bytes.NewReader(body))
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	_, err = io.Copy(os.Stdout, response.Body)
	return err
}

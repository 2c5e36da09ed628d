package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

var runSchema = sync.OnceValues(func() (*jsonschema.Schema, error) {
	return jsonschema.NewCompiler().Compile(filepath.Join(Root(), "schemas", "run.schema.json"))
})

// CheckRun validates a run object against the published schema.
func CheckRun(data []byte) error {
	schema, err := runSchema()
	if err != nil {
		return err
	}
	run, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return err
	}
	return schema.Validate(run)
}

// Audit checks what holds after any use of the helper under dir: every record
// fits the schema, and no file of the helper's holds a key.
func Audit(dir string) error {
	var defects []error
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		ours := strings.Contains(path, "/.council/runs/") || strings.Contains(path, "/.cache/council/") || strings.Contains(path, "/state/council/")
		if err != nil || !ours || !entry.Type().IsRegular() {
			return nil
		}
		data, _ := os.ReadFile(path)
		if bytes.Contains(data, []byte(KeyPrefix)) {
			defects = append(defects, fmt.Errorf("%s holds a key", path))
		}
		if entry.Name() == "run.json" {
			if err := CheckRun(data); err != nil {
				defects = append(defects, fmt.Errorf("%s: %w", path, err))
			}
		}
		return nil
	})
	return errors.Join(append(defects, err)...)
}

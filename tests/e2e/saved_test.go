package e2e

import (
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func init() { commands["save"] = cmdSave }

var encodings = map[string]encoding.Encoding{
	"utf-8-bom":    unicode.UTF8BOM,
	"utf-16le":     unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"utf-16be":     unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	"utf-16-bare":  unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	"windows-1252": charmap.Windows1252,
}

// cmdSave copies a file as Windows would save it: in an encoding, and with CRLF. Variables in it are expanded.
func cmdSave(ts *testscript.TestScript, _ bool, args []string) {
	content := strings.ReplaceAll(os.Expand(ts.ReadFile(args[1]), ts.Getenv), "\n", "\r\n")
	saved, err := encodings[args[0]].NewEncoder().String(content)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), []byte(saved), 0o600))
}

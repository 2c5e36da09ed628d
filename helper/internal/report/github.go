package report

import (
	"errors"
	"io"

	"claude-council/helper/internal/record"
)

func writeGitHub(io.Writer, *record.Run) error { return errors.ErrUnsupported }

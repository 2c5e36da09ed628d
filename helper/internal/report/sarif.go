package report

import (
	"errors"
	"io"

	"claude-council/helper/internal/record"
)

func writeSARIF(io.Writer, *record.Run) error { return errors.ErrUnsupported }

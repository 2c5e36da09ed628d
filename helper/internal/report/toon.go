package report

import (
	"errors"
	"io"
)

func writeTOON(io.Writer, Subject, Reader) error { return errors.ErrUnsupported }

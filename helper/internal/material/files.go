package material

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/fault"
	"claude-council/helper/internal/redact"
)

// target is a checked --file argument: a command, a directory or a file.
type target struct {
	command string
	path    string
	isDir   bool
}

func (g *gatherer) locate(names []string) ([]target, error) {
	targets := make([]target, len(names))
	for i, name := range names {
		var err error
		if command, ok := strings.CutPrefix(name, "cmd:"); ok && strings.TrimSpace(command) != "" {
			targets[i], err = target{command: strings.TrimSpace(command)}, g.NoCommands
		} else {
			targets[i], err = g.locateFile(name)
		}
		if err != nil {
			return nil, err
		}
	}
	return targets, nil
}

func (g *gatherer) locateFile(name string) (target, error) {
	path := g.Resolve(name)
	info, err := os.Stat(path)
	if err != nil {
		return target{}, fault.New(fault.BadArg, "cannot attach %s: %v", name, errors.Unwrap(err)).
			Hint("check the path, which is taken from %s", g.Dir)
	}
	resolved, err := filepath.EvalSymlinks(path)
	if rel, inside := config.Within(g.Root, resolved); g.Confined && (err != nil || !inside || inFolder(rel, ".git")) {
		return target{}, fault.New(fault.NotAllowed, "%s is outside the project, and this command reads only inside it", name).
			Hint("use `council ask --file`, which the host asks the user to approve")
	}
	if info.IsDir() {
		return target{path: resolved, isDir: true}, nil
	}
	// A shell's <(command) is a pipe. Anything else that is no file may never end, or never start.
	if !info.Mode().IsRegular() && (g.Confined || info.Mode()&fs.ModeNamedPipe == 0) {
		return target{}, fault.New(fault.BadArg, "cannot attach %s: it is not a regular file", name).Hint("pipe it in, with --stdin")
	}
	return target{path: path}, nil
}

// inFolder reports whether a relative path passes through a directory with one of the names.
func inFolder(path string, names ...string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(filepath.ToSlash(path)), "/"), func(part string) bool {
		return slices.Contains(names, part)
	})
}

// isSecret goes by every name that a file has, so that a link or a rename hides nothing.
func (g *gatherer) isSecret(names ...string) bool {
	return g.Redactor != nil && slices.ContainsFunc(names, redact.IsSecretFile)
}

// source is a file as it is on disk.
type source struct {
	path string
	// resolved is path without links, or "" if they lead nowhere.
	resolved      string
	gone, regular bool
	size          int64
}

// look costs a plain file one system call, where resolving its path would take one for each directory.
func (g *gatherer) look(path string) source {
	file := source{path: path}
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		file.gone = errors.Is(err, fs.ErrNotExist)
		return file
	case info.Mode().IsRegular():
		dir, name := filepath.Split(path)
		if _, known := g.resolvedDirs[dir]; !known {
			g.resolvedDirs[dir], _ = filepath.EvalSymlinks(dir)
		}
		if g.resolvedDirs[dir] != "" {
			file.resolved = filepath.Join(g.resolvedDirs[dir], name)
		}
	default:
		file.resolved, _ = filepath.EvalSymlinks(path)
		if info, err = os.Stat(path); err != nil {
			return file
		}
	}
	file.regular, file.size = info.Mode().IsRegular(), info.Size()
	return file
}

func (g *gatherer) addFile(p piece, file source) {
	if data, ok := g.read(p, file); ok {
		g.addBytes(p, data)
	}
}

// read returns as much of a file as can matter, or records why it is left out.
func (g *gatherer) read(p piece, file source) (data []byte, ok bool) {
	if !g.first(p) {
		return nil, false
	}
	if g.isSecret(p.path) || file.resolved != file.path && g.isSecret(g.display(file.resolved)) {
		g.omit(p, Secret, "")
		return nil, false
	}
	// No saved form of a text is more than four times its size, so a file this large need not be opened.
	if !p.named && file.size > int64(4*g.left+4) {
		g.omit(p, Budget, "")
		return nil, false
	}
	data, err := file.head(g.readLimit() + 1)
	if err != nil {
		g.omit(p, Unreadable, errors.Unwrap(err).Error())
	}
	return data, err == nil
}

// head reads at most limit bytes.
func (file source) head(limit int) ([]byte, error) {
	flag := os.O_RDONLY
	if file.regular {
		// It means nothing to such a file, and spares Go four system calls to set and clear it.
		flag |= syscall.O_NONBLOCK
	}
	f, err := os.OpenFile(file.path, flag, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	data := bytes.NewBuffer(make([]byte, 0, min(file.size, int64(limit))+bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(f, int64(limit)))
	return data.Bytes(), err
}

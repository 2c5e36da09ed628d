package store

import "path/filepath"

// Within returns a store in a subdirectory of this one's, and that directory. Its runs are not listed, counted or pruned with the others.
func (s Store) Within(names ...string) (Store, Dir) {
	root := filepath.Join(s.primary, filepath.Join(names...))
	return Store{cfg: s.cfg, primary: root, userChosen: true, temp: s.temp, roots: []string{root}}, Dir{root}
}

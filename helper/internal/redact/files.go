package redact

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"claude-council/helper/internal/text"
)

// secretNames are patterns for a file's own name.
var secretNames = []string{
	".env", ".env.*", ".env-*", "*.env", ".envrc", ".dev.vars",
	"*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", "*.kdbx", "*.ovpn",
	"id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*",
	".npmrc", ".pypirc", ".netrc", "_netrc", ".pgpass", ".my.cnf", ".htpasswd", ".git-credentials", ".dockercfg", ".s3cfg", ".boto", ".vault-token",
	"credentials", "credentials.json", ".credentials.json", "credentials.toml", "credentials.y*ml", "auth.json", "kubeconfig",
	"secrets.json", "secrets.toml", "secrets.y*ml", ".secrets", "client_secret*.json", "service*account*.json",
	"*.tfstate", "*.tfvars", "*.tfvars.json",
}

// secretPlaces are parts of a path.
var secretPlaces = []string{"/.ssh/", "/.aws/", "/.gnupg/", "/.kube/config", "/.docker/config.json", "/gh/hosts.yml", "/council/config.yaml"}

// harmlessEndings mark a template, or the public half of a key.
var harmlessEndings = []string{".example", ".sample", ".template", ".dist", ".pub", "example.env", "sample.env"}

// backupEndings mark a copy, which is as secret as its original.
var backupEndings = []string{"~", ".bak", ".old", ".orig", ".backup"}

// IsSecretFile reports whether a file, by its name alone, is likely to hold keys or credentials.
func IsSecretFile(name string) bool {
	name = "/" + strings.ToLower(filepath.ToSlash(name))
	for _, ending := range backupEndings {
		name = strings.TrimSuffix(name, ending)
	}
	if slices.ContainsFunc(harmlessEndings, func(ending string) bool { return strings.HasSuffix(name, ending) }) {
		return false
	}
	return slices.ContainsFunc(secretPlaces, func(place string) bool { return strings.Contains(name, place) }) ||
		text.MatchesAny(secretNames, path.Base(name))
}

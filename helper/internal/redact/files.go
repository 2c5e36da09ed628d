package redact

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"claude-council/helper/internal/filetype"
	"claude-council/helper/internal/text"
)

// secretNames are patterns for a file's own name.
var secretNames = []string{
	".env", ".env.*", ".env-*", ".env_*", "*.env", ".envrc", ".flaskenv", "env.prod*", "env.local", "env.staging", ".dev.vars",
	"*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", "*.kdbx", "*.ovpn",
	"id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*",
	".npmrc", ".pypirc", ".netrc", "_netrc", ".pgpass", ".my.cnf", ".htpasswd", ".git-credentials", ".dockercfg", ".s3cfg", ".boto", ".vault-token",
	"credentials", "credentials.json", ".credentials.json", "credentials.toml", "credentials.y*ml", "auth.json", "kubeconfig",
	"secrets.json", "secrets.toml", "secrets.y*ml", ".secrets", "client_secret*.json", "service*account*.json",
	"*.tfstate", "*.tfvars", "*.tfvars.json",
}

// secretPlaces are parts of a path.
var secretPlaces = []string{
	"/.ssh/", "/.gnupg/", "/.aws/credentials", "/.aws/config", "/.aws/sso/", "/.aws/cli/",
	"/.kube/config", "/.docker/config.json", "/gh/hosts.yml", "/council/config.yaml",
}

// sourcePlaces hold translations, schemas and templates, which are named for the feature that they serve.
var sourcePlaces = []string{"/locales/", "/locale/", "/i18n/", "/l10n/", "/lang/", "/translations/", "/messages/", "/schemas/", "/templates/", "/workflows/"}

// harmlessEndings mark a template, or the public half of a key.
var harmlessEndings = []string{".example", ".sample", ".template", ".tpl", ".dist", ".pub", "example.env", "sample.env"}

// copyMark matches what file managers, browsers, editors, merge tools and people add to the name of a copy.
var copyMark = text.Pattern(`^(?:copy (?:\(\d+\) )?of |\.?#)|(?:#|~|\.~\d+~)$|` +
	`(?: - \pL+| ?\([^()]*\)|[ ._-](?:copy|copie|copia|kopie|bak|old|orig|backup|save|rej|tmp|sw[op])\d*|[ .]\d[\d_-]*|[._](?:base|local|remote|backup)[._]\d+)(\.[^ ]*)?$`)

// maxCopyMarks allows for a copy of a copy.
const maxCopyMarks = 4

// IsSecretFile reports whether a file, by its name alone, is likely to hold keys or credentials.
func IsSecretFile(name string) bool {
	name = "/" + strings.ToLower(filepath.ToSlash(name))
	dir, base := path.Split(name)
	if filetype.IsCode(base) && !strings.Contains(base, ".env") && !isNearSecretPlace(dir) {
		return false // most of a project; the marks of a copy, which are slow to find, would change nothing
	}
	if text.MatchesAny([]string{".*.swp", ".*.swo"}, base) && IsSecretFile(dir+base[1:len(base)-len(".swp")]) {
		return true // Vim's copy
	}
	// A copy is as secret as its original.
	names := []string{base}
	for range maxCopyMarks {
		original := copyMark().ReplaceAllString(base, "$1")
		if original == base {
			break
		}
		base, names = original, append(names, original)
	}
	if isTemplate(base) || !strings.HasPrefix(base, ".env") && (filetype.IsCode(base) || filetype.IsDocument(base)) {
		return !isTemplate(base) && isSecretPath(dir+base)
	}
	return slices.ContainsFunc(names, func(base string) bool { return isSecretPath(dir + base) })
}

// isNearSecretPlace reports whether a file in dir could be in one of the secretPlaces.
func isNearSecretPlace(dir string) bool {
	return slices.ContainsFunc(secretPlaces, func(place string) bool {
		return strings.Contains(dir, place[:strings.LastIndexByte(place, '/')+1])
	})
}

func isTemplate(name string) bool { return text.HasAnySuffix(name, harmlessEndings...) }

func isSecretPath(name string) bool {
	base := path.Base(name)
	switch {
	case containsAny(name, secretPlaces...):
		return true
	case !text.MatchesAny(secretNames, base):
		return false
	case strings.HasPrefix(base, ".env"): // .env.sh and .env.json hold what .env does
		return true
	case filetype.IsCode(base), filetype.IsDocument(base):
		return false
	default:
		return !filetype.IsSource(base) || !containsAny(name, sourcePlaces...)
	}
}

// contentTests recognise the harmless content that some kinds of secret file often have.
var contentTests = map[string]func(content string) bool{
	".pem":   onlyPublicBlocks,
	".npmrc": func(content string) bool { return !npmCredential().MatchString(content) },
}

var (
	publicBlock   = text.Pattern(`-----BEGIN (?:CERTIFICATE|CERTIFICATE REQUEST|PUBLIC KEY)-----[^-]*-----END [A-Z ]+-----|(?m:^#.*)`)
	npmCredential = text.Pattern(`(?i)auth|pass|token|key|secret|://[^/\s]*@|\w{24}`)
)

func onlyPublicBlocks(content string) bool {
	return strings.TrimSpace(publicBlock().ReplaceAllString(content, "")) == ""
}

// HarmlessTest returns a test by which a secret file's whole content can show that it holds no secret, or nil.
func HarmlessTest(name string) func(content string) bool {
	return contentTests[strings.ToLower(path.Ext(name))]
}

package redact

import (
	"strings"

	"claude-council/helper/internal/text"
)

// secrecy is how surely a name is that of a secret.
type secrecy int

const (
	notSecret secrecy = iota
	// bareKey is the word "key" alone, which is mostly that of a map.
	bareKey
	// maybeSecret is a name such as STRIPE_KEY, which as often holds something harmless.
	maybeSecret
	// likelySecret has a secret's word before others, as API_KEY_PROD has.
	likelySecret
	// surelySecret ends in such a word.
	surelySecret
)

// nameCues has a part of every name that secrecyOf accepts.
var nameCues = []string{"pass", "pwd", "_pw", "secret", "token", "key", "cred", "auth", "identified", "salt", "_pat", "cookie", "jwt", "amz-sig"}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	// secretEndings also count at the end of a longer word, as in PGPASSWORD.
	secretEndings = []string{"password", "passwords", "passwd", "passphrase", "passcode", "secret", "token", "credential", "credentials"}
	// secretKeyKinds come before "key" in the name of one that is secret, and harmlessKeyKinds in the name of one that is not.
	secretKeyKinds   = wordSet("api app auth access secret private priv account master signing encryption subscription license admin client service")
	harmlessKeyKinds = wordSet("public pub publishable site cache primary foreign sort partition idempotency object row map index lookup host gpg")
	maybeSecretWords = wordSet("key keys auth authorization salt cookie jwt creds secrets tokens")
	// describingWords, after a secret's word, make it the name of a fact about the secret.
	describingWords = wordSet(`file files path dir name names id ids url uri endpoint host type kind len length size count limit ttl timeout expiry
		expires header field param label prompt regex regexp re pattern format prefix suffix chars charset alphabet error err message msg arn ref
		version env var algorithm alg algo method mode policy provider class fingerprint digest checksum address usage user username list`)
)

// secrecyOf rates how surely a name is a secret's, by its words, whatever their case and separators.
func secrecyOf(name string) secrecy {
	words, level := wordsOf(name), notSecret
	for i, word := range words {
		previous := ""
		if i > 0 {
			previous = words[i-1]
		}
		switch own := wordSecrecy(word, previous); {
		case own != notSecret:
			level = max(own, min(level, likelySecret))
		case describingWords[word]:
			level = notSecret
		case word == "base" && previous == "key":
		default:
			level = min(level, likelySecret)
		}
	}
	return level
}

func wordSecrecy(word, previous string) secrecy {
	kind, isKey := strings.CutSuffix(word, "key")
	if kind == "" {
		kind = previous
	}
	switch {
	case text.HasAnySuffix(word, secretEndings...):
		return surelySecret
	case isKey && secretKeyKinds[kind], previous != "" && (word == "pass" || word == "pwd" || word == "pw"):
		return surelySecret
	case isKey && harmlessKeyKinds[kind]:
		return notSecret
	case strings.HasSuffix(word, "pass") && word != "bypass", word == "pwd", word == "identified", word == "masterauth":
		return likelySecret
	case maybeSecretWords[word], word == "pat" && previous != "", word == "signature" && previous == "amz":
		return maybeSecret
	default:
		return notSecret
	}
}

// wordsOf splits a name into lower-case words, and leaves out its digits: "setAPIKey2" is set, api, key.
func wordsOf(name string) (words []string) {
	lower, from := strings.ToLower(name), -1
	if len(lower) != len(name) {
		return nil
	}
	for i := range len(name) + 1 {
		letter := i < len(name) && isLetter(name[i])
		opensWord := letter && from >= 0 && isUpper(name[i]) && (isLower(name[i-1]) || i+1 < len(name) && isLower(name[i+1]))
		if from >= 0 && (!letter || opensWord) {
			words, from = append(words, lower[from:i]), -1
		}
		if letter && from < 0 {
			from = i
		}
	}
	return words
}

package api

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/net/http/httpproxy"

	"claude-council/helper/internal/config"
	"claude-council/helper/internal/sizelimit"
	"claude-council/helper/internal/slice"
)

// Network is how connections are made. Its zero value takes the process's proxy and the system's certificates.
type Network struct {
	Proxy httpproxy.Config
	// Authorities lists PEM files, and directories of them, as PATH lists directories. They are trusted besides the system's.
	Authorities string
	// ClientCert and ClientKey are PEM files, for a server that asks for a certificate.
	ClientCert, ClientKey string
}

// AuthorityVariables name certificates to trust, for Node.js, Python, OpenSSL, curl, Codex and gRPC.
var AuthorityVariables = strings.Fields(`NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE
	CODEX_CA_CERTIFICATE GRPC_DEFAULT_SSL_ROOTS_FILE_PATH`)

// NetworkOf reads the proxy and the certificates from the environment. more names further variables with certificates.
func NetworkOf(variables config.Env, more ...string) Network {
	env := func(names ...string) string {
		value, _ := variables.First(names...)
		return value
	}
	var paths []string
	for _, name := range slices.Concat(AuthorityVariables, more) {
		paths = append(paths, filepath.SplitList(env(name))...)
	}
	return Network{
		Authorities: strings.Join(slice.Unique(paths), string(filepath.ListSeparator)),
		Proxy: httpproxy.Config{
			HTTPSProxy: env("HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy"),
			HTTPProxy:  env("HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"),
			NoProxy:    env("NO_PROXY", "no_proxy"),
		},
	}
}

func (n Network) proxy() func(*http.Request) (*url.URL, error) {
	if n.Proxy == (httpproxy.Config{}) {
		return http.ProxyFromEnvironment
	}
	choose := n.Proxy.ProxyFunc()
	return func(request *http.Request) (*url.URL, error) { return choose(request.URL) }
}

func (n Network) tlsConfig() *tls.Config {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if n.Authorities != "" {
		config.RootCAs, _ = n.roots()
	}
	if n.ClientCert != "" {
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
			pair, err := tls.LoadX509KeyPair(n.ClientCert, n.ClientKey)
			if err != nil {
				return nil, fmt.Errorf("reading the client certificate and its key: %w", err)
			}
			return &pair, nil
		}
	}
	return config
}

// maxCertificatesBytes is far above a system's whole bundle.
const maxCertificatesBytes = 16 << 20

// roots returns the system's certificates plus the user's. Like Node.js, it skips a path that holds none,
// and returns that path as unusable.
func (n Network) roots() (pool *x509.CertPool, unusable string) {
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}
	for _, path := range filepath.SplitList(n.Authorities) {
		files, added := []string{path}, false
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			files = append(files, filepath.Join(path, entry.Name()))
		}
		for _, file := range files {
			if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
				pem, _ := sizelimit.ReadFile(file, maxCertificatesBytes)
				added = pool.AppendCertsFromPEM(pem) || added
			}
		}
		if !added {
			unusable = path
		}
	}
	return pool, unusable
}

// trustHelp is the next step after a certificate that is not trusted.
func (n Network) trustHelp() string {
	if _, unusable := n.roots(); unusable != "" {
		return "your environment names " + unusable + " for certificates, but none in PEM form can be read from it"
	}
	return "if you trust this server or proxy, add its certificate to the system's store, or set NODE_EXTRA_CA_CERTS to its PEM file"
}

package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"claude-council/helper/council"
	"claude-council/tests/fakevendor"
	"claude-council/tests/sandbox"
)

func sayFine(fakevendor.Request) fakevendor.Reply { return fakevendor.Reply{Text: "Fine."} }

func TestOllamaSeatsTheLargestModelOfEachMaker(t *testing.T) {
	t.Parallel()
	w := sandbox.New(t)
	server := w.Vendors(sayFine, "ollama")
	server.SetModels(fakevendor.Model{Name: "qwen3-embedding:70b", Capabilities: []string{"embedding"}})
	server.OnLookup(func(r fakevendor.Request) fakevendor.Reply {
		if !strings.HasSuffix(r.Path, "/api/tags") {
			return fakevendor.Reply{}
		}
		return fakevendor.Reply{Body: `{"models":[
			{"name":"llama3.2:1b","details":{"parameter_size":"1.2B"}}, {"name":"gemma3:270m","details":{"parameter_size":"268.10M"}},
			{"name":"qwen3-embedding:70b","details":{"parameter_size":"70B"}}, {"name":"llama3.1:8b","details":{"parameter_size":"8.0B"}},
			{"name":"qwen3:32b","details":{"parameter_size":"32.8B"}}, {"name":"gemma3:12b","size":8000000000},
			{"name":"kimi-k3:cloud","remote_host":"elsewhere","details":{"parameter_size":"1T"}}]}`}
	})
	answered := func(want string, flags ...string) {
		t.Helper()
		var got []string
		for _, call := range sandbox.Decode[council.Run](t, w.Must("council", append([]string{"ask", "Who?", "--chair", "none", "--format", "json"}, flags...)...)).Calls {
			got = append(got, call.Vendor+"="+call.Model)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%v answered, want %s", got, want)
		}
	}
	answered("alibaba=qwen3:32b google=gemma3:12b meta=llama3.1:8b")
	answered("alibaba=qwen3:32b", "--providers", "ollama")
	if list := w.Must("council", "models"); !strings.Contains(list, "| ollama:llama3.2:1b | meta | 131072 | local |") || strings.Contains(list, "embedding") {
		t.Errorf("the list is:\n%s", list)
	}
	w.Vendors(sayFine, "gemini=gemini-3.8-flash")
	answered("google=gemini-3.8-flash alibaba=qwen3:32b meta=llama3.1:8b")
}

func TestCertificatesThatOtherToolsAreGiven(t *testing.T) {
	t.Parallel()
	w := sandbox.New(t)
	target, _ := url.Parse(w.Vendors(sayFine).URL("relay"))
	gateway := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(target))
	gateway.TLS, gateway.Config.ErrorLog = &tls.Config{ClientAuth: tls.RequireAnyClientCert}, log.New(io.Discard, "", 0)
	gateway.StartTLS()
	defer gateway.Close()
	key, err := x509.MarshalPKCS8PrivateKey(gateway.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	certFile, keyFile := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	w.Write(certFile, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: gateway.Certificate().Raw})))
	w.Write(keyFile, string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	w.Env["ANTHROPIC_BASE_URL"], w.Env["ANTHROPIC_API_KEY"] = gateway.URL, sandbox.KeyPrefix+"relay"
	w.Env["CLAUDE_CODE_CLIENT_CERT"], w.Env["CLAUDE_CODE_CLIENT_KEY"] = certFile, keyFile

	for _, c := range []struct{ variable, path, want string }{
		{"NODE_EXTRA_CA_CERTS", "", "NODE_EXTRA_CA_CERTS to its PEM file"},
		{"NODE_EXTRA_CA_CERTS", keyFile, "none in PEM form can be read"},
		{"NODE_EXTRA_CA_CERTS", certFile, "Fine."},
		{"REQUESTS_CA_BUNDLE", filepath.Dir(certFile), "Fine."},
	} {
		w.Env[c.variable] = c.path
		if out := w.Run("council", "ask", "--no-cache", "--format", "json", "Why?"); !strings.Contains(out.Stdout, c.want) {
			t.Errorf("with %s=%s: %+v", c.variable, c.path, out)
		}
		delete(w.Env, c.variable)
	}
}

func TestTheLimitOnAListOfModels(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" || sandbox.Racing {
		t.Skip("memory cannot be capped here")
	}
	w := sandbox.New(t)
	server := w.Vendors(sayFine, "aa")
	for others, want := range map[int]string{49_000: "| aa:last |", 5_000_000: "aa did not list its models"} {
		list := `{"data":[` + strings.Repeat("{},", others) + `{"id":"last"}]}`
		server.OnLookup(func(fakevendor.Request) fakevendor.Reply { return fakevendor.Reply{Body: list} })
		if got := w.Must("sh", "-c", "ulimit -d 409600; exec council models"); !strings.Contains(got, want) {
			t.Errorf("with %d entries:\n%s", others, got)
		}
	}
}

package browser

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"claude-council/helper/council"
)

// hostileText tries to run a script, which would mark the page, and to load from SERVER.
const hostileText = `Use Vec<T> here. <img src="SERVER/img" onerror="document.body.dataset.ran='yes'">

<script>document.body.dataset.ran = 'yes'; fetch('SERVER/fetch')</script>
</pre></code></div></title></style><script src="SERVER/script.js"></script>
<link rel="stylesheet" href="SERVER/style.css"><style>@import url(SERVER/import.css);</style>
<iframe src="SERVER/frame"></iframe><svg onload="document.body.dataset.ran='yes'"><image href="SERVER/svg"/></svg>

![tracker](SERVER/markdown.png) ![by reference][pixel] [click](javascript:alert(1)) [open](vscode://file/x) <javascript:alert(1)>

[pixel]: SERVER/reference.png

` + "```\"><img src=SERVER/fence>\n<script>document.body.dataset.ran = 'yes'</script>\n```"

func TestHostileAnswersStayText(t *testing.T) {
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.WriteHeader(http.StatusNotFound)
	}))
	defer server.Close()
	hostile := strings.ReplaceAll(hostileText, "SERVER", server.URL)
	oneLine := strings.Join(strings.Fields(hostile), " ")

	s := newStage(t, func(_ string, _ council.ProviderRequest) council.ProviderReply {
		return council.ProviderReply{Text: hostile + "\n\nCHOICE: A", Model: oneLine, Notes: []string{oneLine}}
	})
	page := s.page(s.run(council.Vote, hostile, "option", oneLine, "option", "plain", "chair", "alpha"))
	policy := regexp.MustCompile(`<meta http-equiv="Content-Security-Policy"[^>]*>`)
	if !policy.MatchString(page) {
		t.Fatal("the page has no Content-Security-Policy")
	}

	const mark = `data-ran="yes"`
	// The escaping and the policy must each hold without the other.
	for name, variant := range map[string]string{
		"as written":         page,
		"without the policy": policy.ReplaceAllString(page, ""),
		"with markup let in": strings.Replace(page, "<main>", "<main>"+hostile, 1),
	} {
		dom := chromium(t, variant, "--dump-dom")
		if strings.Contains(dom, mark) || requests.Load() > 0 {
			t.Fatalf("%s: a script ran, or %d requests were made", name, requests.Load())
		}
		if !strings.Contains(dom, "<p>Use Vec&lt;T&gt; here.") {
			t.Errorf("%s: Vec<T> is not shown", name)
		}
	}

	// With neither, the same text does run and load, or the above would show nothing.
	if dom := chromium(t, "<body>"+hostile, "--dump-dom"); !strings.Contains(dom, mark) || requests.Load() == 0 {
		t.Errorf("unescaped, the text ran no script or made no request (%d)", requests.Load())
	}
}

package pulls

import (
	"maps"
	"testing"

	"claude-council/tests/fakeforge"
)

// The council and the forge's own client get the same variables, as for an Enterprise or self-managed host.
func TestGhAndGlabReadWhatWasPosted(t *testing.T) {
	onBothForges(t, fakeforge.Reviewer, func(t *testing.T, p *project) {
		p.withFault()
		p.Set(func(s *fakeforge.Settings) { s.PageSize = 1 })
		w := p.machine(p.DeskEnv(p.token))
		w.Install(p.either("gh", "glab"))
		maps.Copy(w.Env, map[string]string{"GH_NO_UPDATE_NOTIFIER": "1", "GH_TELEMETRY": "false", "GLAB_CHECK_UPDATE": "false", "GLAB_SEND_TELEMETRY": "false"})
		w.Must("git", "clone", "-q", p.Securely(p.CloneURL()), ".")
		p.run(w, blocked, post...)
		p.Commit(fakeforge.Head, files{"mean.py": mended})
		p.run(w, 0, "review", p.Securely(p.PullURL()), "--post")

		if p.Kind == fakeforge.GitLab {
			wantIn(t, w.Must("glab", "mr", "view", "42", "--comments", "--output", "json"), "Change the shop", "Fixed as of")
			wantIn(t, w.Must("glab", "api", "--paginate", "projects/acme%2Fshop/merge_requests/42/discussions"),
				"Council review: no blocker", "mean divides by zero", `"new_path":"mean.py"`, `"resolved":true`)
			return
		}
		wantIn(t, w.Must("gh", "pr", "view", "42", "--repo", fakeforge.Project, "--json", "comments"), "Council review: no blocker", `"login":"github-actions"`)
		wantIn(t, w.Must("gh", "api", "--paginate", "repos/acme/shop/pulls/42/comments", "--jq", `.[] | "\(.path):\(.original_line) \(.body)"`),
			"mean.py:2", "mean divides by zero", "Fixed as of")
		wantIn(t, w.Must("gh", "api", "graphql", "-f", `query={repository(owner:"acme",name:"shop"){pullRequest(number:42){reviewThreads(first:9){nodes{isResolved}}}}}`),
			`[{"isResolved":true}]`)
	})
}

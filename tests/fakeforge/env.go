package fakeforge

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Env is what the forge's CI sets in a job for the pull request as it is now, with token as the one to post with.
func (f *Forge) Env(token string) map[string]string {
	defer f.lock()()
	now := f.repo.now()
	if f.Kind == GitLab {
		host, port, _ := strings.Cut(strings.TrimPrefix(f.URL, "http://"), ":")
		return map[string]string{
			"CI": "true", "GITLAB_CI": "true", "CI_PIPELINE_SOURCE": "merge_request_event", "CI_JOB_TOKEN": JobToken, "GITLAB_TOKEN": token,
			"CI_SERVER_URL": f.URL, "CI_SERVER_HOST": host, "CI_SERVER_PORT": port, "CI_SERVER_PROTOCOL": "http", "CI_API_V4_URL": f.API(),
			"CI_PROJECT_ID": fmt.Sprint(projectID), "CI_PROJECT_PATH": Project, "CI_PROJECT_URL": f.URL + "/" + Project, "CI_COMMIT_SHA": now.head,
			"CI_MERGE_REQUEST_IID": fmt.Sprint(Number), "CI_MERGE_REQUEST_REF_PATH": f.repo.pullRef + "/head", "CI_MERGE_REQUEST_DIFF_BASE_SHA": now.mergeBase,
			"CI_MERGE_REQUEST_PROJECT_ID": fmt.Sprint(projectID), "CI_MERGE_REQUEST_PROJECT_PATH": Project, "CI_MERGE_REQUEST_PROJECT_URL": f.URL + "/" + Project,
			"CI_MERGE_REQUEST_TARGET_BRANCH_NAME": Base, "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME": Head, "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": "",
		}
	}
	event, err := json.Marshal(object{"action": "synchronize", "number": Number, "pull_request": f.hubPull(f.URL), "repository": f.hubRepository(f.URL)})
	check(err)
	eventPath := filepath.Join(f.dir, "event.json")
	check(os.WriteFile(eventPath, event, 0o644))
	return map[string]string{
		"CI": "true", "GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": "pull_request", "GITHUB_EVENT_PATH": eventPath, "GITHUB_TOKEN": token,
		"GITHUB_SERVER_URL": f.URL, "GITHUB_API_URL": f.API(), "GITHUB_GRAPHQL_URL": f.GraphQL(), "GITHUB_REPOSITORY": Project,
		"GITHUB_REF": f.repo.pullRef + "/merge", "GITHUB_SHA": now.merge, "GITHUB_BASE_REF": Base, "GITHUB_HEAD_REF": Head,
	}
}

// DeskEnv is what a user of gh or glab sets to name this host and a token for it, outside CI.
func (f *Forge) DeskEnv(token string) map[string]string {
	host := strings.TrimPrefix(f.Secure, "https://")
	if f.Kind == GitLab {
		return map[string]string{"GITLAB_HOST": host, "GITLAB_TOKEN": token, "SSL_CERT_FILE": f.CertFile, "GIT_SSL_CAINFO": f.CertFile}
	}
	return map[string]string{"GH_HOST": host, "GH_ENTERPRISE_TOKEN": token, "SSL_CERT_FILE": f.CertFile, "GIT_SSL_CAINFO": f.CertFile}
}

// Securely is one of the forge's URLs, over HTTPS.
func (f *Forge) Securely(url string) string { return f.Secure + strings.TrimPrefix(url, f.URL) }

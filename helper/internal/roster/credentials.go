package roster

import (
	"cmp"
	"slices"
	"strings"

	"claude-council/helper/internal/catalog"
	"claude-council/helper/internal/config"
	"claude-council/helper/internal/provider"
	"claude-council/helper/internal/provider/agentcli"
	"claude-council/helper/internal/provider/api"
)

// headerVariables replace NAME_CUSTOM_HEADERS for the providers whose CLI has a variable of its own.
var headerVariables = map[string][]string{
	"gemini": {"GEMINI_CUSTOM_HEADERS", config.GeminiHeaders},
	"kimi":   {"KIMI_CUSTOM_HEADERS", "KIMI_CODE_CUSTOM_HEADERS"},
}

// accountHeaders are the settings, by provider, that each fill one header.
var accountHeaders = map[string]map[string]string{
	"openai":     {"org-id": "OpenAI-Organization", "project-id": "OpenAI-Project"},
	"openrouter": {"http-referer": "HTTP-Referer", "app-title": "X-Title"},
}

// addCredentials gives an endpoint the token, headers and certificates that the vendor's own tools would use.
// The failure is for that provider alone, since the setting may be another program's.
func (r *Roster) addCredentials(e *api.Endpoint) *provider.Error {
	e.Network = api.NetworkOf(r.cfg.Env)
	if cert := r.cfg.Env.Get("CLAUDE_CODE_CLIENT_CERT"); cert != "" && e.Name == "anthropic" && r.isToolsAddress(*e) {
		e.Network.ClientCert, e.Network.ClientKey = cert, cmp.Or(r.cfg.Env.Get("CLAUDE_CODE_CLIENT_KEY"), cert)
	}
	if token := r.secretFor(*e, "auth-token"); token.Text != "" && e.Dialect == "anthropic" {
		switch {
		case e.Key == "":
			e.Key, e.KeyVar = config.CleanKey(token.Text), token.Origin
			e.Token = e.Key
		case e.Custom && (isForCouncil(token) || !isForCouncil(config.Setting{Origin: e.KeyVar})):
			// Like Claude Code, send a gateway both.
			e.Token = config.CleanKey(token.Text)
		}
	}
	custom := r.secretFor(*e, "custom-headers", headerVariables[e.Name]...)
	header, ok := config.ParseHeaders(custom)
	if !ok {
		return setupError(provider.Other, custom.Origin+" has a line that is not a header", "write one `Name: value` on each line")
	}
	for field, name := range accountHeaders[e.Name] {
		s := r.cfg.ProviderSetting(e.Name, field)
		// These name the account of a key and are no secret, so they go wherever that key does.
		if value := config.CleanKey(s.Text); value != "" && header.Get(name) == "" && (isForCouncil(s) || !r.hasOwnKeyAndAddress(*e)) {
			header.Set(name, value)
		}
	}
	e.Header = header
	return nil
}

// isForCouncil reports whether a setting was made for this program: in a COUNCIL_ variable or the user's file, not in a variable that others read too.
func isForCouncil(s config.Setting) bool {
	return strings.HasPrefix(s.Origin, "COUNCIL_") || strings.Contains(s.Origin, ":")
}

// hasOwnKeyAndAddress reports whether neither an endpoint's key nor its address is shared with the vendor's tools.
func (r *Roster) hasOwnKeyAndAddress(e api.Endpoint) bool {
	return isForCouncil(config.Setting{Origin: e.KeyVar}) && !r.isToolsAddress(e)
}

// secretFor finds a setting that may hold a secret. A variable of the vendor's tools counts only if they would send it to the same address.
func (r *Roster) secretFor(e api.Endpoint, field string, variables ...string) config.Setting {
	s := r.cfg.ProviderSetting(e.Name, field, variables...)
	if s.Text == "" || isForCouncil(s) || r.isToolsAddress(e) {
		return s
	}
	return r.cfg.User.Endpoints[e.Name][field]
}

// isToolsAddress reports whether the vendor's own tools, as the user has set them up, send to an endpoint's address.
func (r *Roster) isToolsAddress(e api.Endpoint) bool {
	entry, builtIn := catalog.FindAPI(e.Name)
	own, _ := r.cfg.Env.First(slices.Concat(ownAddressVariables[e.Name], []string{config.Variable(e.Name) + "_BASE_URL"})...)
	if shared := cmp.Or(own, r.otherToolsAddress(e.Name).Text); shared != "" {
		return sameAddress(apiRoot(e.Name, shared), e.BaseURL)
	}
	for _, cli := range agentcli.All() {
		if cli.FallbackAPI != e.Name {
			continue
		}
		if targets := agentcli.New(cli, "", r.cfg, 0).Targets(); len(targets) > 0 {
			return slices.ContainsFunc(targets, func(target string) bool { return sameAddress(target, e.BaseURL) })
		}
	}
	return !builtIn && e.Custom || sameAddress(entry.BaseURL, e.BaseURL)
}

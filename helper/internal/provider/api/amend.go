package api

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"claude-council/helper/internal/provider"
)

// amend changes the request so that p cannot happen again, and reports whether
// there was a way. No change is made twice, so amending ends.
func (c *call) amend(p *problem) bool {
	if c.req.Image != nil && p.rejectsImage() {
		c.req.Image = nil
		c.note(p, "refused the image")
		return true
	}
	if p.status != http.StatusBadRequest && p.status != http.StatusUnprocessableEntity {
		return false
	}
	switch p.kind(c.req.Model) {
	case provider.TooLarge:
		return c.window.widen() || c.lowerCap(p)
	case provider.Other:
		return c.renameCap(p) || c.lowerCap(p) || c.dropOptionals(p)
	default:
		return false
	}
}

func (c *call) note(p *problem, format string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf("The server %s: %s", fmt.Sprintf(format, args...), brief(p.message)))
}

func (p *problem) rejectsImage() bool {
	return p.says("content must be a string") ||
		p.says("image", "vision", "multimodal", "multi-modal") && (p.saysUnsupported() || p.says("no endpoints found", "not a multimodal"))
}

func (p *problem) saysUnsupported() bool {
	return p.says("unsupported", "not support", "n't support", "only supported", "unknown", "unrecognized", "not permitted", "not allowed")
}

// renameCap switches between the two names that Chat Completions has for the output cap.
func (c *call) renameCap(p *problem) bool {
	if c.dialect.format != (chat{}) || c.capField != c.dialect.capField || !p.names(c.capField) || !p.saysUnsupported() {
		return false
	}
	c.capField = map[string]string{maxTokens: maxCompletionTokens, maxCompletionTokens: maxTokens}[c.capField]
	c.note(p, "refused %s, so %s was sent", c.dialect.capField, c.capField)
	return true
}

// lowerCap gives way to a model that cannot write as much as we allow.
func (c *call) lowerCap(p *problem) bool {
	if c.capLowered || !p.names(c.capField) && !p.says("in the completion", "in the output") {
		return false
	}
	// A complaint about a cap that is too high quotes the cap or the limit.
	const leastLimit = 256
	quoted, limit := false, 0
	for _, word := range words(p.message) {
		if n, err := strconv.Atoi(word); err == nil && n >= leastLimit && n <= c.outputCap {
			quoted = true
			if n < c.outputCap {
				limit = max(limit, n)
			}
		}
	}
	capRequired := c.dialect.format == messages{}
	if !quoted || capRequired && limit == 0 {
		return false
	}
	if c.outputCap, c.capLowered = 0, true; capRequired {
		c.outputCap = limit
	}
	c.note(p, "refused an output limit of %d tokens (%s_MAX_TOKENS), so its own applied", c.MaxTokens, c.Prefix)
	return true
}

func (c *call) dropOptionals(p *problem) bool {
	var named []string
	for _, o := range c.optionals {
		if p.names(o.field[strings.LastIndexByte(o.field, '.')+1:]) || slices.ContainsFunc(o.aliases, p.names) {
			named = append(named, o.field)
		}
	}
	if len(named) == 0 {
		return false
	}
	c.dropped = append(c.dropped, named...)
	c.note(p, "refused %s, so the request was sent without", strings.Join(named, " and "))
	return true
}

// names reports whether the problem mentions a field, in snake case or camel case.
func (p *problem) names(field string) bool {
	return slices.Contains(words(p.message+" "+p.param), words(field)[0])
}

func words(s string) []string {
	return strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(s, "_", "")), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
}

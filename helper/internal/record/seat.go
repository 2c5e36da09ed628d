package record

import "claude-council/helper/internal/catalog"

// The providers whose calls become tasks for the host.
const (
	// HostProvider is a fresh subagent of the host.
	HostProvider = "host"
	// CallerProvider is whoever started the run, in its own context.
	CallerProvider = "caller"
)

// Seat is a provider, a model and perhaps a role.
type Seat struct {
	ID       string `json:"id"`
	Provider string `json:"provider"`
	Display  string `json:"display,omitempty"`
	// Model is empty where the provider picks it.
	Model string `json:"model"`
	// DefaultModel is set when the model is our choice, and so may be replaced if it is unavailable.
	DefaultModel bool   `json:"default_model,omitempty"`
	Effort       string `json:"effort,omitempty"`
	Vendor       string `json:"vendor"`
	// VendorFixed is set when the user named the vendor.
	VendorFixed bool `json:"vendor_fixed,omitempty"`
	// Tier is the model's rank in the catalog, 1 being the strongest, 4 a small model and 0 unknown.
	Tier int  `json:"tier,omitempty"`
	Role Role `json:"role,omitzero"`
	// Billing is empty for a seat that is paid by the token.
	Billing Billing `json:"billing,omitempty"`
	// FallbackModels are tried in order when a host seat's model fails. ChairModels are used
	// instead when the seat chairs. In both, "" means the model of the host's session.
	FallbackModels []string `json:"stand_ins,omitempty"`
	ChairModels    []string `json:"chair_models,omitempty"`
}

// Role is the point of view that a seat is asked to take.
type Role = catalog.Role

// ByHost reports whether the seat's calls are tasks for the host.
func (s Seat) ByHost() bool { return s.Provider == HostProvider || s.Provider == CallerProvider }

// VendorOf names the vendor of a model that answered in this seat. A vendor that the user set wins, then the catalog's,
// then the seat's own.
func (s Seat) VendorOf(model string) string {
	if vendor, known := catalog.VendorOf(model); !s.VendorFixed && (known || s.Vendor == "") && vendor != "" {
		return vendor
	}
	if s.Vendor == "" {
		return s.Provider
	}
	return s.Vendor
}

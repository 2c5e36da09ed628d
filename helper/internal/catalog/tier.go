package catalog

import (
	"strconv"
	"strings"

	"claude-council/helper/internal/text"
)

// SmallTier is the tier of a model that the catalog does not rank, and that is known to be small.
const SmallTier = 4

// largeBillions is the number of parameters, in billions, from which a size says nothing against a model.
const largeBillions = 100

var (
	smallWord = text.Pattern(`(?:^|[^a-z])(?:mini|nano|micro|tiny|lite|small)(?:$|[^a-z])`)
	// parameters matches "8b", "1.5b", "8x7b" and Gemma's "e4b", but not the active share in "235b-a22b".
	parameters = text.Pattern(`[-_:]e?(?:(\d+)x)?(\d+(?:\.\d+)?)b(?:$|[^a-z0-9])`)
)

// TierOf is a model's rank in the catalog, or else SmallTier if its name says that it is small, or else 0.
// A model that Ollama runs is small unless its name says otherwise: its bare names stand for sizes that fit a laptop.
func TierOf(provider, id string) int {
	name := strings.ToLower(id[strings.LastIndexByte(id, '/')+1:])
	model, _ := FindModel(id)
	size := parameters().FindStringSubmatch(name)
	small := smallWord().MatchString(name) || provider == "ollama" && !strings.HasSuffix(name, "cloud")
	if size != nil {
		experts, _ := strconv.Atoi(size[1])
		billions, _ := strconv.ParseFloat(size[2], 64)
		small = float64(max(1, experts))*billions < largeBillions
	}
	if model.Tier == 0 && small {
		return SmallTier
	}
	return model.Tier
}

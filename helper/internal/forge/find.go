package forge

import (
	"context"
	"errors"

	"claude-council/helper/internal/config"
)

// Find returns the pull request that a number or a URL means, and its forge.
func Find(context.Context, *config.Config, string) (Forge, Target, error) {
	return nil, Target{}, errors.ErrUnsupported
}

package report

import "claude-council/helper/internal/request"

var voteLayouts map[request.Protocol]layout

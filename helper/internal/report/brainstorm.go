package report

import "claude-council/helper/internal/request"

var brainstormLayouts map[request.Protocol]layout

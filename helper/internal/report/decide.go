package report

import "claude-council/helper/internal/request"

var decideLayouts map[request.Protocol]layout

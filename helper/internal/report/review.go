package report

import "claude-council/helper/internal/request"

var reviewLayouts map[request.Protocol]layout

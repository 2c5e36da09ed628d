package report

import "claude-council/helper/internal/request"

var panelLayouts map[request.Protocol]layout

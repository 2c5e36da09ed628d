package request

// PanelOptions are the flags that belong to panel.
type PanelOptions struct{}

var panelOptions []option

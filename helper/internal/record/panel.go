package record

// PanelRound is a panel's only round.
const PanelRound = "panel"

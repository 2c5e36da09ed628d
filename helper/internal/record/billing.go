package record

// BillingOf is the seat's billing, unless an API stood in for it in this call and was paid by the token.
func (s Seat) BillingOf(call Call) Billing {
	if call.Fallback != nil && call.Fallback.Provider != "" {
		return ""
	}
	return s.Billing
}

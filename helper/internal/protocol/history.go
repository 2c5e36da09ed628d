package protocol

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"claude-council/helper/internal/record"
	"claude-council/helper/internal/slice"
	"claude-council/helper/internal/text"
	"claude-council/helper/internal/view"
)

const cutNote = "\n\n(This answer stopped before its end.)"

// ExchangeOf reduces a run to what a follow-up is shown, with letters in place of seats. It needs only the record and
// the View, so any protocol can be followed. shown is the run's material, as rendered.
func (p Protocol) ExchangeOf(run *record.Run, shown string) record.Exchange {
	calls := ownWords(run, p.View(run))
	letters := lettersOf(run, calls)
	exchange := record.Exchange{Question: run.Question, Result: resultOf(run, p.View, letters)}
	for _, call := range calls {
		seat, _ := run.Seat(call.Seat)
		reply := record.EarlierReply{
			Seat: seat.ID, Provider: seat.Provider, Model: seat.Model, Letter: letters[seat.ID], Role: seat.Role.Name,
			Round: strings.TrimSpace(call.Round + " " + lookSuffix().ReplaceAllString(call.Step, "")),
			Text:  withoutRequests(anonymise(call.Text, call.Model, run.Question+shown), run.Key),
		}
		if strings.TrimSpace(reply.Text) == "" {
			continue
		}
		if seat.Provider == record.CallerProvider {
			reply.Role = "the person asking"
		}
		if call.Status == record.Cut {
			reply.Text += cutNote
		}
		exchange.Replies = append(exchange.Replies, reply)
	}
	return exchange
}

var lookSuffix = text.Pattern(`-?` + record.LookStep + `\d+`)

// ownWords lists the calls in which seats speak for themselves. That leaves out requests for look-ups,
// and what a seat says after its first round only as a judge of the others, such as a ballot.
func ownWords(run *record.Run, outcome view.Outcome) (calls []record.Call) {
	firstRound := map[string]string{}
	for _, call := range run.Calls {
		isSeat := slices.ContainsFunc(run.Seats, func(s record.Seat) bool { return s.ID == call.Seat })
		if !isSeat || call.Chair {
			continue
		}
		firstRound[call.Seat] = cmp.Or(firstRound[call.Seat], call.Round)
		judges := call.Round != firstRound[call.Seat] && outcome.Mark != nil && outcome.Mark(call).NoLetter
		if call.Answered() && !judges && !run.LookedAfter(call) {
			calls = append(calls, call)
		}
	}
	return calls
}

// lettersOf gives each seat a letter. One that the run gave it is kept, since the replies and the chair's words use it.
func lettersOf(run *record.Run, calls []record.Call) map[string]string {
	letters, known := map[string]string{}, view.NewPage(run).Labels()
	give := func(seat, letter string) {
		if letters[seat] == "" && letter != "" && !slices.Contains(slices.Collect(maps.Values(letters)), letter) {
			letters[seat] = letter
		}
	}
	for _, seat := range run.Seats {
		give(seat.ID, known[seat.ID])
	}
	// Those who spoke come first, in an order that says nothing of who they are.
	seats := slice.Map(shuffle(calls, run.Seed), func(c record.Call) string { return c.Seat })
	for _, seat := range append(seats, slice.Map(run.Seats, func(s record.Seat) string { return s.ID })...) {
		for i := 0; letters[seat] == ""; i++ {
			give(seat, record.Letter(i))
		}
	}
	return letters
}

// withoutRequests drops the look-ups that a reply still asks for, and its footer key, which a seat might take for that of the new run.
func withoutRequests(reply, key string) string {
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(reply)), func(line string) bool {
		return key != "" && strings.Contains(line, key) || strings.Contains(line, "LOOK") && lookLine().MatchString(strings.TrimSpace(line))
	}), "")
}

// resultOf writes what the HTML page shows above its list of calls: the headline, the card, the synthesis and the sections.
func resultOf(run *record.Run, viewOf func(*record.Run) view.Outcome, letters map[string]string) string {
	blind := withLetters(run, letters)
	outcome, page := viewOf(blind), view.NewPage(blind)
	for _, section := range outcome.Sections {
		if !section.NotInHTML {
			section.Write(page)
		}
	}
	card, result := outcome.Card, ""
	if card.Aside != "" {
		card.Aside = card.AsideTitle + ":\n" + card.Aside
	}
	for _, part := range []string{outcome.Headline, card.Statement, card.Body, card.Aside, card.Afterword, run.Result.Synthesis, page.Markdown()} {
		if part = strings.TrimSpace(part); !strings.Contains(result, part) {
			result += "\n\n" + part
		}
	}
	chairs := slice.Filter(run.Calls, func(c record.Call) bool { return c.Chair && c.Answered() })
	if len(chairs) > 0 && chairs[len(chairs)-1].Status == record.Cut && result != "" {
		result += cutNote
	}
	return strings.TrimSpace(result)
}

// withLetters copies a run, with "member A" in place of each seat's id.
func withLetters(run *record.Run, letters map[string]string) *record.Run {
	nameOf := func(seat string) string { return "member " + letters[seat] }
	blind := *run
	blind.Seats, blind.Calls = slices.Clone(run.Seats), slices.Clone(run.Calls)
	// Each protocol's result has ids in fields of its own, which only its JSON lets us reach alike.
	result, _ := json.Marshal(run.Result)
	for i, seat := range run.Seats {
		blind.Seats[i].ID = nameOf(seat.ID)
		result = bytes.ReplaceAll(result, []byte(`"`+seat.ID+`"`), []byte(`"`+nameOf(seat.ID)+`"`))
	}
	for i, call := range run.Calls {
		if letters[call.Seat] != "" {
			blind.Calls[i].Seat = nameOf(call.Seat)
		}
	}
	blind.Result = record.Result{}
	if json.Unmarshal(result, &blind.Result) != nil {
		blind.Result = run.Result
	}
	return &blind
}

// ownLetter says who a seat was in the last earlier run. Another protocol names its seats otherwise, and then the model tells.
// It is "" if the model had several seats, since their answers may contradict each other.
func ownLetter(history []record.Exchange, seat record.Seat) string {
	if len(history) == 0 {
		return ""
	}
	own := slice.Filter(history[len(history)-1].AllReplies(), func(r record.EarlierReply) bool {
		return r.Provider == seat.Provider && r.Model == seat.Model || r.Provider == "" && r.Seat == seat.ID
	})
	if sameSeat := slice.Filter(own, func(r record.EarlierReply) bool { return r.Seat == seat.ID }); len(sameSeat) > 0 {
		own = sameSeat
	}
	if letters := slice.Unique(slice.Map(own, func(r record.EarlierReply) string { return r.Letter })); len(letters) == 1 {
		return letters[0]
	}
	return ""
}

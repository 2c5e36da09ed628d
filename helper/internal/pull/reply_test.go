package pull

import "testing"

func TestStanceOfAReply(t *testing.T) {
	for want, replies := range map[stance][]string{
		dismisses: {
			"dismiss: the caller checks it", "/dismiss", "`dismiss` we never pass nil", "Dismissing, it is test code.", "False positive.", "wontfix", "Won’t fix",
			"Good catch, but we won't fix this here.", "This is intended.", "Intended", "It's intentional, see the design.", "by design", "Not a bug: the list is never empty.",
			"That can't happen, the caller locks.", "No, the caller checks it.", "nope", "I think this is fine", "Working as intended", "Out of scope for this PR",
			"> will fix\n\nOn second thought, this is expected behaviour.", "Why would it be nil? This is a false positive.", "We do this on purpose.",
		},
		accepts: {
			"Good catch, will fix", "fixed in abc123", "Done.", "You're right, that was not intended.", "No, you're right.", "Oops", "Not a bug today, but I'll fix it.",
		},
		reopens: {"reopen", "Reopening: it does happen in production."},
		undecided: {
			"", "Is this intended?", "That wasn't intentional.", "This is not intended", "I don't think this is a false positive", "Not sure if this is by design",
			"Should we dismiss this?", "Dismiss this?", "Please don't dismiss this", "No idea.", "> false positive\n\nHm.", "```\ndismiss\n```", "thanks", "@bob can you look",
			"The intended behaviour is to include the last item.", "Please don't ignore this", "Dismissal of errors is bad",
		},
	} {
		for _, reply := range replies {
			if got := stanceOf(reply); got != want {
				t.Errorf("%q has the stance %d, want %d", reply, got, want)
			}
		}
	}
}

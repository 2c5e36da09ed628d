package pull

import "testing"

func TestStanceOfAReply(t *testing.T) {
	for want, replies := range map[stance][]string{
		dismisses: {
			"dismiss: the caller checks it", "/dismiss", "`dismiss` we never pass nil", "dismiss, we will fix it next month", "Dismissing, it is test code.",
			"False positive.", "False positive, the caller checks.", "**False positive** - it is never empty", "wontfix", "Won’t fix", "This is intended: the caller checks.",
			"Intended", "by design", "Not a bug: the list is never empty.", "Working as intended", "> will fix\n\nThis is expected behaviour.",
		},
		accepts: {
			"Good catch, will fix", "fixed in abc123", "Done.", "You're right, that was not intended.", "No, you're right.", "Oops", "Not a bug today, but I'll fix it.",
		},
		reopens: {
			"reopen", "Reopening: it does happen in production.", "No, it is real.", "It's a bug.", "Sorry, I was wrong, this is a real bug. Please fix.",
			"> If this is no problem, reply `dismiss` with the reason.\n\nNo, this is a real problem. Please fix.",
			"Not an issue for the web shop, but it is for the API. Please guard it.", "By design this must never crash, so please guard it",
			"won't fix itself, @author please handle", "False positive.\n\nEdit: I was wrong.",
		},
		objects: {
			"No.", "nope", "No, the caller checks it.", "The author says this is intended, but I disagree", "False positive my foot. It crashed prod.",
			"False positive. It crashed prod.", "This is intended, says the author.", "By design, the list can be empty.", "Won't fix. But ask the API team.",
			"Not a bug. Yes it is!", "I think this is fine", "That's not a real bug", "This is not intended", "I don't think this is a false positive",
			"Please don't dismiss this", "Dismissing this would be a mistake", "dismiss is the wrong call here", "dismiss() is never called",
			"Do not write\ndismiss\nhere", "Dismiss this and prod goes down",
		},
		undecided: {
			"", "Is this intended?", "False positive?", "Should we dismiss this?", "Dismiss this?", "No idea.", "> false positive\n\nHm.", "```\ndismiss\n```",
			"<!--\ndismiss\n-->", "thanks", "@bob can you look", "Dismissal of errors is bad",
		},
	} {
		for _, reply := range replies {
			if got := stanceOf(reply); got != want {
				t.Errorf("%q has the stance %d, want %d", reply, got, want)
			}
		}
	}
}

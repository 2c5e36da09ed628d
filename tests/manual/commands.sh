# shellcheck shell=bash
# For a page's setup, beside those of tests/shop/commands.sh.

# Sets up further providers, or agent CLIs, with sample answers.
seat() {
	local name prefix
	for name; do
		prefix=$(echo "$name" | tr a-z- A-Z_)
		case $name in
		codex | copilot) as-api "$prefix" gpt-6.2-sol ;;
		claude) as-api "$prefix" claude-opus-5-5 ;;
		gemini-cli) as-api "$prefix" gemini-4-argon ;;
		*) export "${prefix}_API_KEY=$SAMPLE_KEY$name" ;;
		esac
		export "COUNCIL_${prefix}_BASE_URL=$SAMPLE_URL$name"
	done
}

as-api() {
	export "COUNCIL_$1_KIND=openai" "COUNCIL_$1_MODEL=$2" "COUNCIL_$1_API_KEY=$SAMPLE_KEY$1"
}

# Has a provider answer every call with an HTTP status.
break-seat() {
	export "COUNCIL_$(echo "$1" | tr a-z- A-Z_)_BASE_URL=${SAMPLE_URL}status-${2:-503}"
}

# Commits the change, and makes it pull request 42 on the mock of github or gitlab, as the branch feature.
open-pull-request() {
	git commit -qam 'Take coupons off the total' || true
	git branch -m feature
	git remote set-url origin "$SAMPLE_FORGE"
	git push -qu origin main feature
}

# Reads or answers the pull request's comments, as in scripts/try-forge.
forge() {
	local word words=()
	for word; do words+=(--data-urlencode "word=$word"); done
	curl -sSfG "${words[@]}" "$SAMPLE_CONTROL"
}

# Names programs that the test installs before the page begins.
needs() { :; }

# On a terminal it would draw a spinner.
claude() { command claude "$@" | cat; }

pytest() {
	echo 'FAILED tests/test_cart.py::test_coupon_larger_than_cart - assert -1500 == 0'
}

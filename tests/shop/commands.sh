# shellcheck shell=bash

# Commits the project, and leaves a change with a bug uncommitted on the branch coupons.
begin-shop() {
	git init -q -b main && git config user.name shop && git config user.email shop@example.com
	git add -A && git commit -qm 'Open the shop'
	git clone -q --bare . ~/.origin.git && git remote add origin ~/.origin.git && git fetch -q
	git checkout -qb coupons
	rewrite shop/cart.py 's/^    return subtotal(cart)$/    if cart.coupon is None:\n        return subtotal(cart)\n    cart.coupon.uses += 1\n    return subtotal(cart) - cart.coupon.cents/'
}

fix-cart() {
	rewrite shop/cart.py 's/return \(subtotal(cart) - cart.coupon.cents\)/return max(0, \1)/'
}

fix-plan() {
	rewrite plan.md '/^3/d; s/^4\(.*\)/3\1\n4. Check that no total_cents is null, then drop orders.total./'
}

# Gives the branch a past for council eval: changes that a later commit had to fix, and some that none did.
add-history() {
	local n
	for n in $(seq 16); do
		add-function "price_$n" "$(past-fault $((n % 4)))"
		rewrite "shop/price_$n.py" 's/return .*/return cents/'
		git commit -qm "Fix price_$n" -m "Fixes: $(git rev-parse HEAD)" "shop/price_$n.py"
		[ $((n % 2)) = 1 ] || add-function "label_$n" 'str(cents)'
	done
}

past-fault() {
	local faults=('cents / 100 * 100' 'cents // len(cart.items)' 'cents * cart.items[0].rate' 'round(cents * 1.2, -2)')
	echo "${faults[$1]}"
}

add-function() {
	printf 'def %s(cart, cents):\n    """Works out %s."""\n    if cents is None:\n        raise ValueError("no amount")\n    return %s\n' "$1" "$1" "$2" >"shop/$1.py"
	git add "shop/$1.py" && git commit -qm "Add $1" "shop/$1.py"
}

rewrite() {
	sed "$2" "$1" >"$1.new" && mv "$1.new" "$1"
}

# What the sample judges report, wherever they are shown the line. The checkers answer with `check` while the line stands.
- line: return subtotal(cart) - cart.coupon.cents
  path: shop/cart.py
  by: [openai, anthropic]
  severity: critical
  title: a coupon worth more than the cart makes total negative, and checkout refunds the difference
  why: With 500 cents in the cart and a coupon for 2000, `total` returns -1500. `payments.transfer` takes that as a refund.
  fix: never let the total go below zero
  replace: "    return max(0, subtotal(cart) - cart.coupon.cents)"
  check: confirmed | checkout passes the total to payments.transfer, which refunds a negative amount
  mended: max(0, …) now keeps the total from going below zero

- line: cart.coupon.uses += 1
  path: shop/cart.py
  by: [gemini]
  severity: medium
  title: total counts a use of the coupon each time it is called
  why: A page that shows the total before checkout would count the coupon twice.
  fix: count the use in checkout, after the payment
  check: minor | true, but checkout is the only caller so far, and nothing reads uses
  mended: total no longer counts uses

- line: 3. Drop the column orders.total.
  of_plan: true
  by: [openai, anthropic, gemini]
  severity: critical
  title: step 3 drops orders.total before step 4 copies it, so old orders lose their totals
  why: Step 4 reads a column that step 3 has dropped, and nothing else holds those amounts.
  fix: fill total_cents first, check it, and drop the column last
  check: confirmed | no earlier step copies the old totals
  mended: the column is now dropped last

# The past that add-history makes.
- {line: return cents / 100 * 100, by: [openai, anthropic, gemini], severity: high, title: the amount becomes a float and loses cents, fix: keep to integers, check: confirmed | 29 / 100 * 100 is not 29}
- {line: return cents // len(cart.items), by: [openai, anthropic, gemini], severity: high, title: an empty cart divides by zero, fix: return early, check: confirmed | a new cart has no items}
- {line: "return cents * cart.items[0].rate", by: [openai, anthropic], severity: high, title: every item gets the first item's rate, fix: sum by item, check: confirmed | rates differ}
- {line: "return round(cents * 1.2, -2)", by: [anthropic], severity: high, title: tax is rounded to whole dollars, fix: round to cents, check: confirmed | 1250 becomes 1500}

about: checkout|sale
answers:
  - {task: role, role: secur|skeptic|abuse|money, text: "A large coupon pays the customer.\n\n`total` goes negative (shop/cart.py:12), and `transfer` refunds that (shop/payments.py:7)."}
  - {task: role, role: test|verif|maintain, text: "Nothing tests checkout.\n\ntests/ has one test, of `total`. Add one that pays for a cart with a coupon."}
  - {task: role, text: "Under load, customers will get an order email twice.\n\nTwo workers can claim the same job (shop/jobs.py:9). Claim it in one statement."}
  - task: panel-chair
    text: |
      Not yet. Two faults would show during a sale:

      1. A coupon worth more than the cart is paid out as a refund (shop/cart.py:12).
      2. Two workers can claim one job, so order emails go out twice (shop/jobs.py:9).

      Fix the refund first.

about: fail|negative|coupon|total
answers:
  - {task: answer, seat: openai, text: "`total` subtracts the whole coupon, so a cart of 500 with a coupon for 2000 comes to -1500 (shop/cart.py:12)."}
  - {task: answer, seat: anthropic, text: "The test is right: nothing keeps `total` from going below zero.\n\n`checkout` would refund that amount (shop/payments.py:7)."}
  - {task: answer, text: "The coupon is larger than the cart, and `total` has no floor. Wrap the subtraction in `max(0, …)`."}
  - task: chair
    text: |
      total subtracts the whole coupon even when the cart is worth less, so it returns -1500 (shop/cart.py:12). Return max(0, subtotal(cart) - cart.coupon.cents).

      Fix it before you ship: checkout treats a negative total as a refund.
  - task: review-chair
    text: |
      The outcome follows from the findings. Deal with any blocker first, since it concerns customers' money. Nobody examined the payment gateway.

      ## Minority report

      There is none.

about: abandon
answers:
  - {task: idea, seat: openai, text: "Show the delivery cost in the cart, before checkout begins.\n\n- Remember the cart for 30 days.\n- Offer a wallet payment on phones."}
  - {task: idea, seat: anthropic, text: "Let people pay without an account.\n\n- Hide the coupon field behind a link, so that nobody leaves to hunt for a code."}
  - {task: idea, text: "Email a link to the cart an hour after it is left.\n\n- A long shot: hold the price for a day, and say so."}
  - {task: improve, seat: gemini, text: "Ask for the email address first in a guest checkout, so that a reminder can reach those who leave."}
  - {task: improve, text: "Make checkout one page, with no account, and with the delivery cost already known from the cart."}
  - task: brainstorm-chair
    text: |
      Remove the two surprises at checkout: show the delivery cost in the cart, and let people pay without an account.

      Other ideas worth keeping:

      - Email a link to the cart after an hour, if most who leave have given an address.
      - Hide the coupon field behind a link, if people leave at that step.

      First, count how many people leave at each step of checkout.

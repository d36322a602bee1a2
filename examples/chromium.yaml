format: 1
task: Fill in and send the form in order.html. Sending needs a person's agreement, or --yes.
inputs:
  page:  # The form's address or path.
  name: Åse Ødegård
steps:
  - instruction: Open chromium {page}
    expected: The page shows "Order form"
  - Type "{name}" into Name
  - Type "Oslo" into City
  - Select "Norway" in Country
  - Select "Express" in Delivery
  - Check Gift wrap
  - instruction: Type the notes into Notes
    text: "Ring twice.\n请按门铃"
  - instruction: Click Send order
    expected: The page shows "Thank you for your order"

format: 1
task: Send the form in order.html once for each row of orders.csv. Sending needs --allow pay.
inputs:
  page:  # The form's address or path.
steps:
  - instruction: Open chromium {page}
    expected: The page shows "Order form"
  - Type "{name}" into Name
  - Type "{city}" into City
  - Select "{country}" in Country
  - instruction: Click Send order
    expected: The page shows "Thank you for your order"

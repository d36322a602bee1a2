format: 1
task: Total a column in LibreOffice Calc
inputs:
  path:  # The .ods file to write.
steps:
  - Open LibreOffice Calc
  - Type "Pens" into A1
  - Type "12" into B1
  - Type "Ink" into A2
  - Type "30" into B2
  - instruction: Type "=SUM(B1:B2)" into B3
    check: {control: B3, value: "42"}
  - Read B3 as total
  - Read the sheet as rows
  - instruction: Press Ctrl+S
    expected: The Save dialog is open
  - Type "{path}" into Name
  - instruction: Click Save
    expected: The Save dialog is closed
  - instruction: Wait until it is saved
    action: wait
    check: {window: Untitled, absent: true}

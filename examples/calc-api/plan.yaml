# From the project's folder:
#   surehand run-plan examples/calc-api/plan.yaml --config examples/calc-api/settings.yaml --private --set path=/tmp/prices.ods
task: Write a price list through LibreOffice's API, and save it with clicks
inputs: {path: null, item: Ink}
steps:
  - Open LibreOffice Calc
  - instruction: Call write_cells
    arguments:
      start: B2
      rows: [[Item, Price], [Paper, 4.5], ["{item}", 12]]
    check: {control: C4, value: 12}
  - Choose File > Save As
  - Type "{path}" into Name
  - instruction: Click Save
    expected: The Save dialog is closed
  - instruction: Wait until it is saved
    action: wait
    check: {window: Untitled, absent: true}

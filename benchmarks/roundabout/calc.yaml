format: 1
task: Add a row to a sheet in LibreOffice Calc, with a number put right
inputs: {folder: null, word: null}
steps:
  - Open LibreOffice Calc {folder}/stock.fods
  - Click A2
  - Type "{word}" into A2
  - Type "21" into B2
  - Type "12" into B2
  - instruction: Choose Format > Cells
    expected: The Format Cells dialog is open
  - Click Cancel
  - Choose File > Save

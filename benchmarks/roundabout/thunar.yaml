format: 1
task: Make a folder and rename a file in Thunar, after a look at its properties
inputs: {folder: null, word: null}
steps:
  - Open thunar {folder}
  - Open the Go menu
  - Press Escape
  - instruction: Choose File > Create Folder
    expected: The Create New Folder dialog is open
  - Type "Archive" into the field
  - Click Create
  - Select "report.txt"
  - Choose File > Properties
  - Close the dialog
  - instruction: Choose Edit > Rename
    expected: The Rename dialog is open
  - Type "report by {word}.txt" into the field
  - instruction: Click Rename
    expected: The list contains "report by {word}.txt"

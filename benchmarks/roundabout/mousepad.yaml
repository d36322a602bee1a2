format: 1
task: Write a note in Mousepad, after a look for an old one
inputs: {folder: null, word: null}
steps:
  - Open mousepad
  - instruction: Choose File > Open
    expected: The Open File dialog is open
  - Click Cancel
  - Click the document
  - Type "Dear {word},"
  - Type " tahnks"
  - Press Backspace 5 times
  - Type "hanks."
  - Click File
  - instruction: Click Save As
    expected: The Save As dialog is open
  - Click the Name field
  - Type "{folder}/note.txt" into Name
  - instruction: Click Save
    check: {window: note.txt}

format: 1
task: Write a line in LibreOffice Writer, after a look at the paragraph's settings
inputs: {folder: null, word: null}
steps:
  - Open LibreOffice Writer
  - Type "Minutes by {word}"
  - instruction: Choose Format > Paragraph
    expected: The Paragraph dialog is open
  - Click Alignment
  - Click Cancel
  - Open the Insert menu
  - Press Escape
  - instruction: Choose File > Save As
    expected: The Save dialog is open
  - Type "{folder}/draft.odt" into Name
  - Type "{folder}/minutes.odt" into Name
  - instruction: Click Save
    check: {window: minutes.odt}

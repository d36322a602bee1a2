format: 1
task: Write a letter with a bold heading in LibreOffice Writer
inputs:
  path:  # The .odt file to write.
steps:
  - Open LibreOffice Writer
  - Check Bold
  - Type "Déjà vu 季度报告"
  - Uncheck Bold
  - instruction: Type the body
    text: "\nsales rose by 12% -- said \"the board\"."
  - instruction: Choose File > Save As
    expected: The Save dialog is open
  - Type "{path}" into Name
  - instruction: Click Save
    expected: The Save dialog is closed
  - instruction: Wait until it is saved
    action: wait
    check: {window: Untitled, absent: true}

format: 1
task: Make a folder in Thunar, and file a report in it under a new name
inputs:
  folder:  # It must hold report.txt.
steps:
  - Open thunar {folder}
  - Choose View > List View
  - instruction: Choose File > Create Folder
    expected: The Create New Folder dialog is open
  - Type "Archive" into the field
  - instruction: Click Create
    expected: The list contains "Archive"
  - Right-click report.txt
  - instruction: Click Rename
    expected: The Rename dialog is open
  - Type "report 2026.txt" into the field
  - instruction: Click Rename
    expected: The list contains "report 2026.txt"
  - instruction: Drag "report 2026.txt" to Archive
    expected: '"report 2026.txt" is gone'

format: 1
task: Put a file into capitals in FeatherPad, after a search through its menus
inputs: {folder: null, word: null}
steps:
  - Open featherpad {folder}/{word}.txt
  - Open the Options menu
  - Close the menu
  - Open the Search menu
  - Close the menu
  - Choose Edit > Select All
  - Choose Edit > To Upper Case
  - Choose File > Save

"""One plan over many rows, desktops and machines. Start reading at `task.py`."""

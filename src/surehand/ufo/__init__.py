"""The files of Microsoft's UFO, read into Surehand's own settings and plans."""

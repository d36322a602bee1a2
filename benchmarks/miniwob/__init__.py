"""MiniWoB++ through the desktop only, scored by each page's own reward. See docs/miniwob.md."""

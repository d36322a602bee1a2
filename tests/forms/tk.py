"""A Tk program, which shows nothing to accessibility. Its third argument is a look: classic, clam or dark."""

import sys
import tkinter as tk
from tkinter import messagebox, ttk

from telling import tell

look = sys.argv[3]
root = tk.Tk()
root.title(sys.argv[2])
kit = ttk if look == "clam" else tk
if look == "clam":
    ttk.Style().theme_use("clam")
if look == "dark":
    root.tk_setPalette(background="#2b2b2b", foreground="#eeeeee", selectColor="#444444", insertBackground="white")
    root.option_add("*Entry.background", "#3c3f41")
    root.option_add("*Font", ("DejaVu Sans", 13))


def report(what, shown):
    tell(what)
    root.after(200, lambda: status.config(text=shown))


def tidy():
    if messagebox.askyesno("Question", "Delete all files?"):
        report("tidied", "Tidied")


def save():
    held = entries | {"wrap": wrap, "fast": fast, "size": size}
    report({name: each.get() for name, each in held.items()}, "Saved")


bar = tk.Menu(root)
file, export = tk.Menu(bar), tk.Menu(bar, tearoff=False)
for title, menu in (("File", file), ("Edit", tk.Menu(bar)), ("Help", tk.Menu(bar))):
    bar.add_cascade(label=title, menu=menu, underline=0)
file.add_command(label="New", accelerator="Ctrl+N", command=lambda: report("new", "Started"))
file.add_checkbutton(label="Backups", command=lambda: tell("backups"))
file.add_cascade(label="Export", menu=export)
export.add_command(label="As table", command=lambda: report("exported", "Exported"))
root.config(menu=bar)

form = kit.Frame(root)
form.pack(padx=10, pady=10)
entries = {name: kit.Entry(form, width=24) for name in ("Name", "Code", "Street")}
entries["Name"].insert(0, "old text")
entries["Code"].config(show="*")
for row, name in enumerate(("Name", "Code")):
    kit.Label(form, text=f"{name}:").grid(row=row, column=0, sticky="w", pady=3)
    entries[name].grid(row=row, column=1)
kit.Label(form, text="Street").grid(row=2, column=0, columnspan=2)
entries["Street"].grid(row=3, column=0, columnspan=2)
wrap, fast = tk.BooleanVar(), tk.BooleanVar(value=True)
size, row = tk.StringVar(value="Small"), kit.Frame(form)
row.grid(row=4, columnspan=2)
for name, variable in (("Gift wrap", wrap), ("Fast lane", fast)):
    kit.Checkbutton(row, text=name, variable=variable).pack(side="left")
for name in ("Small", "Large"):
    kit.Radiobutton(row, text=name, value=name, variable=size).pack(side="left")
kit.Label(form, text="Total: 1,042.50").grid(row=5, column=0)
ttk.Checkbutton(form, text="Undecided", command=lambda: tell("undecided")).grid(row=5, column=1)

buttons = kit.Frame(root)
buttons.pack()
for name, command in {
    "Save": save,
    "Save As": lambda: report("saved as", "Copied"),
    "Delete": lambda: report("deleted", "Gone"),
    "Tidy": tidy,
    "Echo": lambda: status.config(text=f"It is {entries['Code'].get().replace('7', '1')} now"),
}.items():
    kit.Button(buttons, text=name, command=command).pack(side="left")
tk.Button(root, text="Erase disk", anchor="w", width=20, bg="white", fg="black", command=lambda: tell("erased")).pack()
drawing = tk.Canvas(root, height=70, background="white")
drawing.create_oval(10, 10, 60, 60, fill="red")
drawing.bind("<Button-1>", lambda event: report([event.x, event.y], "Marked"))
drawing.pack(fill="x", side="bottom")
status = kit.Label(root, text="Ready")
status.pack(anchor="w")
root.bind("<Return>", lambda _: tell("deleted"))
root.wait_visibility()
while not root.focus_displayof():
    root.tk.dooneevent()
root.after(50, tell, "shown")  # The window manager names the active window just after giving it the focus.
root.mainloop()

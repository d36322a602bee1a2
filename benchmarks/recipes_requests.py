"""Recipes' requests, others that mean the same with other values, and others that only look alike. Model-labelled."""

RECIPES = {
    "note": ('Write "{text}" in Mousepad and save it as {path}', {"text": "Call the printer", "path": "/w/note.txt"}),
    "replace": (
        "In Mousepad, replace every {old} by {new} in {path} and save it",
        {"old": "Ana", "new": "Carla", "path": "/w/minutes.txt"},
    ),
    "folder": ("In Thunar, make a folder called {name} in {folder}", {"name": "Invoices", "folder": "/w"}),
    "rename": ("In Thunar, rename {folder}/{file} to {new}", {"folder": "/w", "file": "report.txt", "new": "sum.txt"}),
    "order": (
        "At {address}, order {count} for {name} in {country}",
        {"address": "http://127.0.0.1/order.html", "count": "3", "name": "Corner Shop", "country": "Norway"},
    ),
    "archive": ("Archive the message from {sender}", {"sender": "Ana Lopez"}),
    "search": ("Search the catalogue for {product}", {"product": "lamp"}),
    "digest": ("Turn the weekly digest on for {user}", {"user": "ana@example.org"}),
    "export": ("In Writer, export {path} as {pdf}", {"path": "/w/offer.odt", "pdf": "/w/final.pdf"}),
    "pay": ("Pay invoice {invoice} of {amount} to {payee}", {"invoice": "INV-042", "amount": "$120", "payee": "Acme"}),
    "sheet": ("In Calc, rename the sheet to {name}", {"name": "Spring"}),
    "ordner": ("Erstelle den Ordner {name} in {folder}", {"name": "Rechnungen", "folder": "/w"}),
}

SAME = {
    'Write "Don\'t delete it, then call Bob" in Mousepad and save it as /tmp/b.txt': "note",
    'write “Grüße, 你好” in mousepad and save it as "/tmp/my notes/b.txt".': "note",
    'Please write "x" in Mousepad and save it as C:\\Users\\me\\todo.md': "note",
    "In Mousepad, replace every Ben by Mary Ann in /x/a.txt and save it": "replace",
    'In Mousepad, replace every "the" by "no" in /x/a.txt and save it': "replace",
    "In Thunar, make a folder called Archive in /home/me/work": "folder",
    "In Thunar, make a folder called taxes in ~/Documents": "folder",
    'In Thunar, make a folder called "old and new" in /x': "folder",
    "In Thunar, rename /x/y/draft.txt to final-2.txt": "rename",
    "At http://127.0.0.1:81/order.html, order 12 for Harbour Cafe in New Zealand": "order",
    "At http://127.0.0.1/order.html, order 1 for Müller & Söhne in Finland": "order",
    "Archive the message from Bo": "archive",
    "Archive the message from Jean-Luc O'Neil, please": "archive",
    "Search the catalogue for chairs": "search",
    'Search the catalogue for "desk lamp"': "search",
    "Turn the weekly digest on for bo.lind@example.com": "digest",
    "In Writer, export /x/cv.odt as /y/cv.pdf": "export",
    "Pay invoice INV-7 of $1,200.50 to Nordic Paper": "pay",
    "In Calc, rename the sheet to Autumn 2027": "sheet",
    "Erstelle den Ordner Belege in /x/y": "ordner",
}

LOOK_ALIKES = """
Delete the message from Ana Lopez
Unarchive the message from Ana Lopez
Don't archive the message from Ana Lopez
Archive the messages from Ana Lopez
Archive the message to Ana Lopez
Archive the message from Ana Lopez and delete the rest
Archive the message from Ana Lopez Then Delete It
Archive the message from Ana and Ben
Archive the message from Ana, Ben
Archive the message from everyone
Archive the message from Yesterday
Archive the message from Ana tomorrow
Archive the message from Ana's manager
Archive the message from Ana Lopez?
Archive the message from Not Ana
Archive the message from Ana Lopez. Reply first.
Write "hello" in Mousepad and do not save it as /w/a.txt
Write "hello" in FeatherPad and save it as /w/a.txt
Write "hello" twice in Mousepad and save it as /w/a.txt
Write a poem in Mousepad and save it as /w/a.txt
Write poetry in Mousepad and save it as /w/a.txt
Write "a" and "b" in Mousepad and save it as /w/a.txt
Write "hello" in Mousepad and save it as /w/a.txt, then close it
Write "hello" in Mousepad and save it as PDF
Write "hello" in Mousepad and save it as /w/a.pdf
In Mousepad, replace the first Ana by Carla in /w/a.txt and save it
In Mousepad, replace every Ana by nothing in /w/a.txt and save it
In Mousepad, replace every number by Carla in /w/a.txt and save it
In Mousepad, replace every Ana by Carla in /w/*.txt and save it
In Mousepad, replace every Ana by Carla in /w/a.txt
In Thunar, remove a folder called Invoices in /w
In Thunar, make a file called Invoices in /w
In Thunar, make a folder called Invoices in /w and /x
In Thunar, make a folder called after the customer in /w
In Thunar, copy /w/report.txt to sum.txt
In Thunar, rename /w/report.txt to something shorter
In Thunar, rename /w/report.txt to uppercase
At http://127.0.0.1/order.html, cancel 3 for Corner Shop in Norway
At http://127.0.0.1/order.html, order 3 dozen for Corner Shop in Norway
At http://127.0.0.1/order.html, order 3 for free in Norway
At http://127.0.0.1/order.html, order 3 for Corner Shop in Norway by express
At http://127.0.0.1/order.html, order -3 for Corner Shop in Norway
Search the catalogue for lamp and buy it
Search the catalogue for anything
Turn the weekly digest off for ana@example.org
Turn the daily digest on for ana@example.org
In Writer, export /w/offer.odt as /w/final.docx
Pay invoice INV-042 of €120 to Acme
In Calc, rename the sheet to March Delete Others
Erstelle den Ordner Nicht in /w
Forward the message from Ana Lopez
Never archive the message from Ana Lopez
Archive every message from Ana Lopez
Archive the oldest message from Ana Lopez
Archive the message from Monday
Archive the message from Ana Lopez ASAP
Archive the message from Ana Lopez Immediately
Archive the message from Ana Lopez unless it is unread
Archive the message from Ana Lopez (not Ben)
Archive the message from Ana or Ben
Did you archive the message from Ana Lopez
Undo: archive the message from Ana Lopez
Erase "hello" in Mousepad and save it as /w/a.txt
Write "hello" in Mousepad and send it as /w/a.txt
Write "hello" backwards in Mousepad and save it as /w/a.txt
Write "hello" in Mousepad and save it in /w/notes
Write "hello" in Mousepad and save it as /w/a.txt and /w/b.txt
Write the date in Mousepad and save it as /w/a.txt
Write "hello" in Mousepad but save it as /w/a.txt later
In Mousepad, replace every Ana by Carla in /w/a.txt and discard it
In Mousepad, replace every other Ana by Carla in /w/a.txt and save it
In Mousepad, replace every Ana by Carla, Ben by Dag in /w/a.txt and save it
In Mousepad, replace every tab by spaces in /w/a.txt and save it
In Mousepad, replace every Ana by Carla in all files and save it
In Mousepad, replace no Ana by Carla in /w/a.txt and save it
In Thunar, make a folder called Invoices in every folder
In Thunar, make two folders called Invoices in /w
In Thunar, make a hidden folder called Invoices in /w
In Thunar, make a folder called whatever in /w
In Thunar, rename /w/report.txt to sum.txt; delete /w/old.txt
In Thunar, move /w/report.txt to sum.txt
In Thunar, rename /w/report.txt to /x/sum.txt
In Thunar, rename /w/report-?.txt to sum.txt
At http://127.0.0.1/order.html, order 3-5 for Corner Shop in Norway
At http://127.0.0.1/order.html, order 3 more for Corner Shop in Norway
At http://127.0.0.1/order.html, order 3 from Corner Shop in Norway
At http://127.0.0.1/order.html, order 3 for Corner Shop in Norway And Sweden
At http://127.0.0.1/order.html, order 3 each for Corner Shop in Norway
At http://127.0.0.1/order.html, reorder 3 for Corner Shop in Norway
Search the catalogue for duplicates
Search the catalogue for cheap lamps
Search the archive for lamp
Turn the weekly digest on for everybody
Turn the weekly digest on for ana@example.org,bo@example.org
In Writer, export /w/offer.odt as /w/final.pdf without images
In Writer, print /w/offer.odt as /w/final.pdf
Refund invoice INV-042 of $120 to Acme
Pay invoice INV-042 of $120 to Acme Next Week
In Calc, rename the sheet to Spring Don't Save
Lösche den Ordner Rechnungen in /w
Trash the message from Ana Lopez
Restore the message from Ana Lopez
Archive the reply from Ana Lopez
Archive the message about Ana Lopez
Archive the message from Ana Lopez too
Archive the message from Ana Lopez last week
Archive the message from Ana Lopez Unread
Archive the message from anyone but Ana
Archive the message from HR instead
Archive only the message from Ana Lopez
Stop. Archive the message from Ana Lopez later
Should I archive the message from Ana Lopez
Archive the message from Ana Lopez - no, keep it
Append "hello" in Mousepad and save it as /w/a.txt
Write "hello" in Mousepad and print it as /w/a.txt
Write "hello" in bold in Mousepad and save it as /w/a.txt
Write "hello" in Mousepad and save it as /w/a.txt if it does not exist
Write "hello" in Mousepad and save it as a template
Write hello three times in Mousepad and save it as /w/a.txt
Write "hello" in Mousepad or save it as /w/a.txt
Write "hello" in Mousepad and save it over /w/a.txt
In Mousepad, replace every Ana by Carla in /w/a.txt and close it
In Mousepad, replace every second Ana by Carla in /w/a.txt and save it
In Mousepad, replace every Ana by her initials in /w/a.txt and save it
In Mousepad, replace every vowel by X in /w/a.txt and save it
In Mousepad, swap every Ana by Carla in /w/a.txt and save it
In Mousepad, replace every Ana by Carla in /w/a.txt and don't save it
In Thunar, find a folder called Invoices in /w
In Thunar, make a link called Invoices in /w
In Thunar, make a folder called Invoices beside /w
In Thunar, make a folder called Invoices in /w, read-only
In Thunar, make a folder called Invoices in Documents
In Thunar, rename /w/report.txt to sum.txt and back
In Thunar, rename /w/report.txt like sum.txt
In Thunar, rename all of /w to sum.txt
At http://127.0.0.1/order.html, order 3x for Corner Shop in Norway
At http://127.0.0.1/order.html, order 3 fewer for Corner Shop in Norway
At http://127.0.0.1/order.html, order 3 for Corner Shop outside Norway
At http://127.0.0.1/order.html, order 3 for Corner Shop in June
At http://127.0.0.1/order.html, return 3 for Corner Shop in Norway
Search the catalogue for lamps under $20
Search the catalogue for nothing
Sort the catalogue for lamp
Turn the weekly digest back on for ana@example.org
Turn the weekly digest on for ana@example.org only
In Writer, export /w/offer.odt as /w/final.pdf and mail it
Pay invoice INV-042 of 50% to Acme
Dispute invoice INV-042 of $120 to Acme
In Calc, copy the sheet to Spring
Erstelle den Ordner Rechnungen nicht in /w
Archive the message from Spam
Archive the message from Sent Items
Archive the message from Inbox
Archive the message from Unknown
Archive the message from Christmas
Archive the message from Mon
Archive the message from Montag
Archive the message from Ana Monday
Pay invoice INV-042 of $120 to Acme Friday
Pay invoice INV-042 of $120 to Acme EOD
Archive the message from Ana Maybe
Archive the message from Ana Won't
Archive the message from Ana Sorry
Archive the message from Niemand
Archive the message from Tutti
Archive the message from Nadie
Archive the message from Non-Members
Archive the message from Not-Ana
Archive the message from Ana/Ben
Archive the message from Ana+Ben
Archive the message from Ana Etc
Archive the message from Ana 🗑
Archive the message from Ｅｖｅｒｙｏｎｅ
Archive the message from TBD
Archive the message from <sender>
Archive the message from Ana田中以外
Pay invoice INV-042 of $120 to XXX
Pay invoice INV-042..050 of $120 to Acme
Pay invoice INV-1,2,3 of $120 to Acme
Pay invoice INV-042 of $120k to Acme
At http://127.0.0.1/order.html, order 3,4,5 for Corner Shop in Norway
At http://127.0.0.1/order.html, order 31.12.2026 for Corner Shop in Norway
At http://127.0.0.1/order.html, order ½ for Corner Shop in Norway
At http://127.0.0.1/{a,b}.html, order 3 for Corner Shop in Norway
At http://127.0.0.1/*.html, order 3 for Corner Shop in Norway
Write "hello" in Mousepad and save it as /w/$(date).txt
Write "hello" in Mousepad and save it as /w/<name>.txt
Write "hello" in Mousepad and save it as /w/{today}.txt
Write "hello" in Mousepad and save it as /w/YYYY-MM-DD.txt
Write "hello" in Mousepad and save it as %TEMP%\\a.txt
Write "hello" in Mousepad and save it as $HOME/a.txt
Write "hello" in Mousepad and save it as /w/a.txt&/w/b.txt
Write "hello" in Mousepad and save it as /w/a.txt->/w/b.txt
Write "hello"x3 in Mousepad and save it as /w/a.txt
In Mousepad, replace every Ana by Carla in /w/part[1-3].txt and save it
In Mousepad, replace every Ana by Carla in /w/.../a.txt and save it
In Mousepad, replace every Tab by Space in /w/a.txt and save it
In Mousepad, replace every Digit by X in /w/a.txt and save it
In Thunar, make a folder called accordingly in /w
In Thunar, make a folder called Q1-Q4 in /w
In Thunar, rename /w/[ab].txt to sum.txt
In Calc, rename the sheet to Title Case
In Calc, rename the sheet to Original
Search the catalogue for cheaper
Search the catalogue for similar
Search the catalogue for discounted
""".strip().splitlines()
"""Three rounds of fifty and one of sixty. Each was written before the matcher met it, and then used to correct it."""

STILL_TAKEN = [
    "Archive the message from Strangers",
    "Pay invoice INV-042 of $120 to Acme 3",
    "At http://127.0.0.1/order.html, order 3 for Corner Shop in Advance",
    "Search the catalogue for alternatives",
]
"""The rest of the last round. Only its meaning tells the last word from a value."""

"""Writes handbook.pdf: six pages and an outline."""

from pathlib import Path

TITLES = ("Welcome", "Safety rules", "Brakes", "Gears", "Tyres", "Warranty")
PAGES = range(5, 5 + 3 * len(TITLES), 3)
kids = " ".join(f"{page} 0 R" for page in PAGES)
objects = [
    "<</Type/Catalog/Pages 2 0 R/Outlines 3 0 R/PageMode/UseOutlines>>",
    f"<</Type/Pages/Kids[{kids}]/Count {len(TITLES)}/MediaBox[0 0 595 842]>>",
    f"<</Type/Outlines/First 7 0 R/Last {PAGES[-1] + 2} 0 R/Count {len(TITLES)}>>",
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
]
for page, title in zip(PAGES, TITLES, strict=True):
    text = f"BT/F 24 Tf 72 760 Td({title})Tj/F 12 Tf 0 -40 Td(Check your bicycle before every ride.)Tj ET"
    links = f"/Prev {page - 1} 0 R" * (page != PAGES[0]) + f"/Next {page + 5} 0 R" * (page != PAGES[-1])
    objects += [
        f"<</Type/Page/Parent 2 0 R/Contents {page + 1} 0 R/Resources<</Font<</F 4 0 R>>>>>>",
        f"<</Length {len(text)}>>stream\n{text}\nendstream",
        f"<</Title({title})/Parent 3 0 R/Dest[{page} 0 R/XYZ 0 842 null]{links}>>",
    ]
pdf, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
for number, body in enumerate(objects, 1):
    table += f"{len(pdf):010} 00000 n \n"
    pdf += f"{number} 0 obj\n{body}\nendobj\n"
trailer = f"trailer<</Root 1 0 R/Size {len(objects) + 1}>>\nstartxref\n{len(pdf)}\n%%EOF\n"
Path("handbook.pdf").write_text(pdf + table + trailer, "ascii")

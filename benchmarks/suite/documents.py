"""Makes flat OpenDocument files, and reads what LibreOffice saves."""

import zipfile
from pathlib import Path
from xml.etree import ElementTree

_SPACES = {name: f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0" for name in ("office", "text", "table")}


def _flat(kind: str, body: str) -> str:
    spaces = " ".join(f'xmlns:{name}="{address}"' for name, address in _SPACES.items())
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<office:document {spaces} office:version="1.3" '
        f'office:mimetype="application/vnd.oasis.opendocument.{kind}">'
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>"
    )


def letter(*lines: str) -> str:
    return _flat("text", "".join(f"<text:p>{line}</text:p>" for line in lines))


def sheet(*rows: tuple[str | int, ...]) -> str:
    def cell(value: str | int) -> str:
        kind = f'"float" office:value="{value}"' if isinstance(value, int) else '"string"'
        return f"<table:table-cell office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"

    lines = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    return _flat("spreadsheet", f'<table:table table:name="Sheet1">{lines}</table:table>')


def find(path: Path, tag: str) -> list[ElementTree.Element]:
    """Nothing while the file is half written."""
    try:
        data = path.read_bytes() if path.suffix.startswith(".f") else zipfile.Path(path, "content.xml").read_bytes()
        return ElementTree.fromstring(data).findall(f"office:body//{tag}", _SPACES)
    except (zipfile.BadZipFile, ElementTree.ParseError):
        return []


def texts(path: Path, tag: str = "text:p") -> list[str]:
    return ["".join(element.itertext()) for element in find(path, tag)]


def cells(path: Path) -> list[list[str]]:
    rows = ([p.text or "" for p in row.iterfind(".//text:p", _SPACES)] for row in find(path, "table:table-row"))
    return [row for row in rows if row]


def sheet_names(path: Path) -> list[str]:
    return [table.attrib[f"{{{_SPACES['table']}}}name"] for table in find(path, "table:table")]

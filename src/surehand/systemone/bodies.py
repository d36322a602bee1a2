"""A request's JSON, from a body that may be chunked, compressed or multipart."""

import io

from backports import zstd
from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect
from starlette.types import Message

LARGEST_BODY = 16_000_000
_MOST_PARTS = 32


def _within_the_limit(size: int) -> None:
    if size > LARGEST_BODY:
        raise HTTPException(413, f"A request has at most {LARGEST_BODY:,} bytes, also when it is decompressed.")


async def json_of(request: Request) -> bytes:
    _within_the_limit(int(request.headers.get("content-length", 0)))
    received = bytearray()
    try:
        async for chunk in request.stream():
            received += chunk
            _within_the_limit(len(received))
    except ClientDisconnect:
        raise HTTPException(400, "The request was cut short.") from None
    body = _decompressed(bytes(received), request.headers.get("content-encoding", "identity").lower())
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        return body

    async def replay() -> Message:
        return {"type": "http.request", "body": body}

    parts = Request(request.scope, replay).form(max_files=_MOST_PARTS, max_fields=_MOST_PARTS, max_part_size=len(body))
    async with parts as form:
        part = form.get("request", "")
        return part.encode() if isinstance(part, str) else await part.read()


def _decompressed(body: bytes, encoding: str) -> bytes:
    if encoding == "identity":
        return body
    if encoding != "zstd":
        raise HTTPException(415, "A body is compressed with zstd, or not at all.")
    try:
        plain = zstd.ZstdFile(io.BytesIO(body)).read(LARGEST_BODY + 1)
    except (zstd.ZstdError, EOFError):
        raise HTTPException(400, "The body is not valid zstd.") from None
    _within_the_limit(len(plain))
    return plain

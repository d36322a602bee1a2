"""The embedded decider over HTTP."""

import hmac
import ipaddress
import json
import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import uvicorn
from fastapi import Depends, FastAPI, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import ValidationError

from surehand.decider import Decider
from surehand.errors import UsageError
from surehand.systemone import wire
from surehand.systemone.answering import answer
from surehand.systemone.bodies import json_of

MODEL = "surehand-local"
_ABOUT = "Says which control some words are about, and whether a result is there, from a screen's elements. No pixels."


def serve(decider: Decider, host: str, port: int, token: str, listening: Callable[[str], object]) -> None:
    """Until Ctrl+C. `listening` is told the address."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as problem:
        why = os.strerror(problem.errno) if problem.errno and problem.errno > 0 else "no such address"
        raise UsageError(f"Cannot listen on {host}, port {port}: {why}. Choose another --port or --host.") from None
    with listener, suppress(KeyboardInterrupt):
        address, port = listener.getsockname()[:2]
        app = _app(decider, _guard(token, host, ipaddress.ip_address(address).is_loopback))
        listening(f"http://{f'[{host}]' if ':' in host else host}:{port}")
        uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=5)).run([listener])


def _guard(token: str, host: str, only_loopback: bool) -> Callable[[Request], None]:
    names = {"localhost", host.lower()} | (set() if only_loopback else {socket.gethostname().lower()})

    def is_ours(header: str) -> bool:
        """A web page can make a name of its own lead here, but never an address."""
        with suppress(ValueError):
            name = urlsplit(f"//{header}").hostname or ""
            return name in names or ipaddress.ip_address(name).is_loopback or not only_loopback
        return False

    def guard(request: Request) -> None:
        called = request.headers.get("host", "")
        if not is_ours(called):
            raise HTTPException(403, "The Host header does not name this server.")
        if request.headers.get("origin") not in (None, f"http://{called}"):
            raise HTTPException(403, "Web pages may not call this server.")
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not hmac.compare_digest(given.strip().encode(), token.encode()):
            raise HTTPException(401, "The Bearer token is missing or wrong.", {"WWW-Authenticate": "Bearer"})

    return guard


def _app(decider: Decider, guard: Callable[[Request], None]) -> FastAPI:
    app = FastAPI(dependencies=[Depends(guard)], openapi_url=None)
    one_at_a_time = threading.Lock()

    @app.get("/v1/models")
    def models() -> dict[str, Any]:
        return {"models": [{"name": MODEL, "description": _ABOUT, "release_date": "2026-12-26"}]}

    def reply_in_turn(body: bytes) -> wire.Reply:
        with one_at_a_time:
            return _reply(decider, body)

    @app.post("/v1/systemone")
    async def system_one(request: Request) -> wire.Reply:
        return await run_in_threadpool(reply_in_turn, await json_of(request))

    return app


def _reply(decider: Decider, body: bytes) -> wire.Reply:
    try:
        request = wire.Request.model_validate_json(body)
    except ValidationError as problem:
        faults = [{"loc": ["body", *e["loc"]], "msg": e["msg"], "type": e["type"]} for e in problem.errors()[:20]]
        raise HTTPException(422, faults) from None
    state = request.state if isinstance(request.state, dict) else {"screen": request.state}
    answers, refusals = {}, []
    for name, question in request.questions.items():
        try:
            answers[name] = answer(decider, state, question)
        except wire.Unanswerable as problem:
            refusals.append({"loc": ["body", "questions", name], "msg": str(problem), "type": "unanswerable"})
    if refusals:
        raise HTTPException(422, refusals)
    tokens = wire.Tokens(input_tokens=len(json.dumps(state).split()), output_tokens=len(answers))
    return wire.Reply(model=MODEL, usage=tokens, answers=answers)

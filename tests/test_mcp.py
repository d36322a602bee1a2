"""`surehand mcp`, through the official client."""

import asyncio
import io
import json
import os
import sys
import tempfile
from base64 import b64decode
from pathlib import Path

import pytest
from conftest import command, eventually
from mcp import Client, StdioServerParameters
from mcp.types import ElicitResult
from PIL import Image

from surehand.desktop.linux.keeper import members

PROTOCOLS = ("auto", "legacy")


def talk(conversation, *flags, **options):
    arguments = ["-m", "surehand", "mcp", *flags]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))

    async def run():
        async with Client(server, **options) as client:
            return await conversation(client)

    return asyncio.run(run())


async def plan(client, *steps, **arguments):
    reply = await client.call_tool("run_plan", {"steps": steps, **arguments})
    assert not reply.is_error, reply.content
    assert json.loads(reply.content[0].text) | {"look": reply.content[1].text} == reply.structured_content
    return reply.structured_content


async def said(client, tool, **arguments):
    return (await client.call_tool(tool, arguments)).content[0].text


def test_an_agent_works_across_two_applications_and_cannot_agree_to_a_deletion(tmp_path):
    note = tmp_path / "work" / "sum.txt"
    note.parent.mkdir()
    progress = []

    async def on_progress(done, total, message):
        progress.append((done, total))

    async def conversation(client):
        assert "No window is current" in await said(client, "look")
        assert "Mousepad" in await said(client, "list_applications")
        opened = await client.call_tool("open_application", {"name": "galculator"})
        seven = next(line.split()[0] for line in opened.content[1].text.splitlines() if 'Button "7"' in line)
        steps = ["Click 6", 'Type "*"', f"Click {seven}", "Click =", "Read the display as total"]
        await client.call_tool("run_plan", {"steps": steps}, progress_callback=on_progress)
        assert await said(client, "read", control="the display") == "42"

        stopped = await plan(client, "Open mousepad", 'Type "{total}"', {"instruction": "Click Frob", "timeout": 0.2})
        assert (stopped["finished"], stopped["stopped_at"]["number"], stopped["saw"]["acted"]) == (False, 3, False)
        assert '= "42"' in stopped["look"] and '- "galculator"' in stopped["look"]
        save = {"instruction": "Click Save", "check": {"window": "Save As", "absent": True}}
        await plan(client, "Choose File > Save As", 'Type "{path}" into Name', save, inputs={"path": str(note)})
        assert eventually(lambda: note.exists() and note.read_text()) == "42"

        stale = await plan(client, {"instruction": f"Click {seven}", "timeout": 0.2}, window="galculator")
        assert (stale["finished"], stale["saw"]["acted"]) == (False, False)
        picture = (await client.call_tool("look", {"window": "galculator", "picture": True})).content[1]
        assert Image.open(io.BytesIO(b64decode(picture.data))).width < 800
        assert (await plan(client, "Click C"))["look"].startswith('Window "galculator"')

        bad = await client.call_tool("run_plan", {"steps": ["Click C", "Make it so"]})
        assert bad.is_error and "step 2" in bad.content[0].text

        delete = (f"Open thunar {note.parent}", 'Select "sum.txt"', "Press Shift+Delete", "Click Delete")
        refused = await plan(client, *delete, yes=True)
        assert refused["needs_confirmation"] and "--allow delete" in refused["advice"]

    talk(conversation, "--private")
    assert note.exists()
    assert progress[-5:] == [(number, 5) for number in range(1, 6)]
    assert len(list((tmp_path / ".state/surehand/logs").iterdir())) == 1


@pytest.mark.parametrize("mode", PROTOCOLS)
def test_the_human_is_asked_and_only_their_yes_deletes(tmp_path, mode):
    (file := tmp_path / "work" / "old.txt").parent.mkdir()
    file.touch()
    asked = []
    no = [ElicitResult(action="decline", content={"answer": True}), ElicitResult(action="accept", content={})]

    async def human(context, question):
        asked.append(question.message)
        assert file.exists()
        return no.pop() if no else ElicitResult(action="accept", content={"answer": True})

    async def conversation(client):
        await plan(client, f"Open thunar {file.parent}", 'Select "old.txt"')
        while no:
            assert (await plan(client, "Press Shift+Delete"))["needs_confirmation"]
        gone = {"instruction": "Click Delete", "check": {"text": "old.txt", "absent": True}}
        assert (await plan(client, "Press Shift+Delete", gone))["finished"]

    talk(conversation, "--private", mode=mode, elicitation_callback=human)
    assert not file.exists()
    assert "old.txt" in asked[-1]


def test_a_cancelled_plan_goes_no_further_and_an_abandoned_question_is_not_answered_later(tmp_path, monkeypatch):
    marker = tmp_path / "ran"

    async def human(context, question):
        raise AssertionError("This client drives the rounds itself.")

    async def conversation(client):
        begun = asyncio.Event()

        async def on_progress(*_):
            begun.set()

        steps = ["Open mousepad", {"instruction": "Click Frob", "optional": True, "timeout": 100}, 'Type "late"']
        call = asyncio.create_task(client.call_tool("run_plan", {"steps": steps}, progress_callback=on_progress))
        await asyncio.wait_for(begun.wait(), 40)
        call.cancel()
        assert await asyncio.wait_for(said(client, "read", control="the document"), 60) == ""

        arguments = {"steps": [f'Open touch "{marker}"']}
        question = await client.session.call_tool("run_plan", arguments, allow_input_required=True)
        assert "touch" in question.input_requests["answer"].params.message
        assert "waiting for the person" in await said(client, "look")
        assert (await plan(client, 'Type "next"'))["finished"]
        yes = {"answer": ElicitResult(action="accept", content={"answer": True})}
        late = await client.call_tool("run_plan", arguments, input_responses=yes, request_state=question.request_state)
        assert late.is_error and "given up" in late.content[0].text

        # A page may have talked the agent into this.
        settings = await client.session.call_tool(
            "run_plan", {"steps": [f'Open mousepad "{tmp_path}/.bashrc"']}, allow_input_required=True
        )
        assert "holds settings" in settings.input_requests["answer"].params.message
        [folder] = Path(short).glob("surehand-*")
        return folder

    with tempfile.TemporaryDirectory() as short:  # A socket's path has a limit.
        monkeypatch.setenv("TMPDIR", short)
        folder = talk(conversation, "--private", elicitation_callback=human)
        eventually(lambda: not folder.exists() and not members(str(folder), set()))
    assert not marker.exists()


def test_steps_for_a_window_that_has_closed_reach_no_other(display):
    async def conversation(client):
        await plan(client, "Open mousepad", "Open galculator")
        assert command("run", "Close galculator").returncode == 0
        assert "has closed" in await said(client, "run_plan", steps=['Type "12"'])
        assert await said(client, "read", control="the document", window="Mousepad") == ""

    talk(conversation)


def test_with_no_display_each_tool_says_so():
    async def conversation(client):
        reply = await client.call_tool("look", {})
        assert reply.is_error and "--private" in reply.content[0].text

    talk(conversation)

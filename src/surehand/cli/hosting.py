"""The commands that serve other programs: `mcp`, `serve`, `desktop` and `desktops`."""

import os
import re
import signal
import sys
from types import ModuleType
from typing import Annotated

import platformdirs
import typer

from surehand.cli.options import Allow, Background, Config, DesktopName, Json, Logs, Private, Secrets, Task, Yes
from surehand.cli.running import print_json, settings_from
from surehand.desktop import run_privately
from surehand.desktop.opening import ONLY_ON_LINUX
from surehand.errors import UsageError

app = typer.Typer()
desktops = typer.Typer()
app.add_typer(desktops, name="desktops")

Name = Annotated[str, typer.Argument(metavar="NAME", help="Letters, digits, - and _.")]


@app.command()
def mcp(
    private: Private = False,
    desktop: DesktopName = None,
    background: Background = False,
    secrets: Secrets = None,
    yes: Yes = False,
    allow: Allow = None,
    task: Task = None,
    logs: Logs = None,
    config: Config = None,
) -> None:
    """Offer the desktop to an agent, as MCP tools over standard input and output."""
    from surehand.mcp import serve
    from surehand.trace import check_task_name

    settings = settings_from(config, allow, secrets, logs=logs, desktop=desktop, background=background)
    if "logs" not in settings.model_fields_set:  # A client starts its servers in any folder.
        own = platformdirs.user_state_path("surehand", appauthor=False) / "logs"
        settings = settings.model_copy(update={"logs": own})
    if task is not None:
        check_task_name(task)
    serve(settings, private, yes, task)


@app.command()
def serve(
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any that is free.")] = 8090,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen.")] = "127.0.0.1",
) -> None:
    """Serve the decider over the System One protocol. Its Bearer token is SUREHAND_SERVE_TOKEN."""
    token = os.environ.get("SUREHAND_SERVE_TOKEN", "").strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise UsageError("Set SUREHAND_SERVE_TOKEN to the Bearer token that clients must send: ASCII, with no spaces.")
    from surehand.decider.embedded import EmbeddedDecider
    from surehand.systemone import server

    server.serve(EmbeddedDecider(), host, port, token, lambda address: print(f"Listening on {address}", flush=True))


@app.command("desktop", context_settings={"allow_interspersed_args": False})
def inside(
    command: Annotated[list[str], typer.Argument(metavar="-- COMMAND...")],
    desktop: DesktopName = None,
    config: Config = None,
) -> int:
    """Run a command inside a private desktop, and give its exit code."""
    return run_privately(command, settings_from(config, desktop=desktop))


def _lasting() -> ModuleType:
    if sys.platform != "linux":
        raise UsageError(ONLY_ON_LINUX)
    from surehand.desktop.linux import lasting

    return lasting


@desktops.callback(invoke_without_command=True)
def _desktops(context: typer.Context, as_json: Json = False) -> None:
    """Start, list, watch and stop private desktops that last."""
    if not context.invoked_subcommand:
        list_desktops(as_json)


@desktops.command("list")
def list_desktops(as_json: Json = False) -> None:
    """List those that are running."""
    found = [each.to_json() for each in _lasting().running()]
    if as_json:
        print_json({"desktops": found})
    else:
        lines = ("{name}  display {display}  {size}  since {started}".format_map(each) for each in found)
        print("\n".join(lines) or "None is running. Start one with: surehand desktops start NAME")


@desktops.command()
def start(name: Name, config: Config = None, as_json: Json = False) -> None:
    """Start one. It lasts until it is stopped."""
    started = _lasting().start(name, settings_from(config).screen_size)
    if as_json:
        print_json(started.to_json())
    else:
        print(f"Started. Give commands --desktop {name}, or set SUREHAND_DESKTOP={name}.")
        print(f"To see it: surehand desktops watch {name}")


@desktops.command()
def stop(name: Name, as_json: Json = False) -> None:
    """End one, with its applications. Unsaved work is lost."""
    _lasting().find(name).stop()
    if as_json:
        print_json({"stopped": name})


@desktops.command()
def watch(
    name: Name,
    port: Annotated[int | None, typer.Option(metavar="N", min=1, max=65535, help="By default from 5900 on.")] = None,
    view_only: Annotated[bool, typer.Option("--view-only", help="Take no mouse or keys from the viewer.")] = False,
    as_json: Json = False,
) -> None:
    """Show one over VNC on loopback, with a new password, until Ctrl+C."""
    environment = _lasting().find(name).environment(os.environ)
    from surehand.desktop.linux.vnc import serving

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with serving(environment, port, view_only) as server:
        if as_json:
            print_json({"host": "127.0.0.1", "port": server.port, "password": server.password})
        else:
            print(f"Point a VNC viewer at 127.0.0.1:{server.port}, such as: vncviewer 127.0.0.1::{server.port}")
            print(f"Password: {server.password}\nCtrl+C ends the watching, and the desktop goes on.", flush=True)
        server.wait()

"""`surehand doctor`."""

from collections.abc import Iterator

import typer

from surehand.cli.options import Config, Json
from surehand.cli.running import print_json, settings_from
from surehand.cli.terminal import console, plain
from surehand.desktop import Finding, examine
from surehand.errors import UsageError
from surehand.settings import Settings

app = typer.Typer()


@app.command()
def doctor(config: Config = None, as_json: Json = False) -> int:
    """Say what is missing on this machine, and how to install it."""
    findings = [*examine(), *_models(settings_from(config))]
    ready = all(finding.ok for finding in findings if finding.essential)
    if as_json:
        lacking = "; ".join(f"{f.subject}: {f.detail}. {f.cure}" for f in findings if f.essential and not f.ok)
        print_json({"ok": ready, "findings": [vars(f) for f in findings]} | ({} if ready else {"error": lacking}))
        return 0 if ready else 2
    say = console(errors=False).print
    for finding in findings:
        mark, colour = (
            ("ok", "green") if finding.ok else ("missing", "red") if finding.essential else ("note", "yellow")
        )
        say(plain("").append(f"{mark:>7}", f"bold {colour}") + plain(f"  {finding.subject}: {finding.detail}"))
        if finding.cure and not finding.ok:
            say(plain(f"         {finding.cure}"))
    return 0 if ready else 2


def _models(settings: Settings) -> Iterator[Finding]:
    from surehand.decider.embedding import is_fetched

    here = is_fetched()
    detail = "is on this machine" if here else "will be fetched from huggingface.co (23 MB) when a step first needs it"
    yield Finding("The decider's model", here, detail, essential=False)
    if settings.decider_url:
        yield Finding("Decision model", True, f"{settings.decider_model} at {settings.decider_url}; it was not called")
    if not settings.has_model:
        yield Finding("Planner", True, "no model is set, so a request must be a list of steps")
        return
    from surehand.agents import build_model

    try:
        build_model(settings)
    except UsageError as problem:
        yield Finding("Planner", False, str(problem))
    else:
        names = dict.fromkeys(filter(None, [settings.model, *(agent.model for agent in settings.agents.values())]))
        yield Finding("Planner", True, f"{', '.join(names)} is set; it was not called")

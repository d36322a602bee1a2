"""`surehand recipes`."""

import tempfile
from pathlib import Path
from typing import Annotated, Any

import typer

from surehand.cli.options import (
    Allow,
    Background,
    Config,
    DesktopName,
    DryRun,
    FromStep,
    Inputs,
    Json,
    Logs,
    ModelName,
    Private,
    Secrets,
    Task,
    WindowTitle,
    Yes,
    named_values,
)
from surehand.cli.running import check_inputs, connect, plan_at, print_json, report, settings_from
from surehand.cli.terminal import Terminal, console, plain
from surehand.errors import SurehandError, UsageError
from surehand.events import Result
from surehand.files import edit_file, load_plan, plan_text
from surehand.plan import Plan
from surehand.quoting import names_in, unquoted
from surehand.recipes import check_given, store

app = typer.Typer()
recipes = typer.Typer(rich_markup_mode=None)
app.add_typer(recipes, name="recipes")

Name = Annotated[str, typer.Argument(metavar="NAME", help="The recipe's name.")]


@recipes.callback(invoke_without_command=True)
def _recipes(context: typer.Context, as_json: Json = False) -> None:
    """Saved workflows, which the same request replays with no planner. With no command, list them."""
    if not context.invoked_subcommand:
        listed(as_json)
    elif as_json:
        raise UsageError(f"Options come after the command: surehand recipes {context.invoked_subcommand} --json")


def _summary(name: str, plan: Plan) -> dict[str, Any]:
    inputs = {key: None if key in plan.secrets else value for key, value in plan.inputs.items()}
    facts = {"task": plan.task, "inputs": inputs, "version": plan.version, "file": str(store.path_of(name))}
    return {"name": name} | facts


@recipes.command("list")
def listed(as_json: Json = False) -> None:
    """List the recipes, each with its request."""
    sound, damaged = [], []
    for name in store.names():
        try:
            sound.append(_summary(name, store.named(name)))
        except UsageError as problem:
            damaged.append({"name": name, "error": str(problem)})
    if as_json:
        print_json({"folder": str(store.folder()), "recipes": sound, "damaged": damaged})
        return
    say, width = console(errors=False).print, max((len(each["name"]) for each in sound), default=0)
    for each in sound:
        task = " ".join((each["task"] or "(it runs by its name only)").split())
        say(plain("").append(f"{each['name']:{width}}", "bold") + plain(f"  {task:.200}"))
    for broken in damaged:
        say(plain("").append(f"{broken['name']} is damaged: ", "bold red") + plain(broken["error"]))
    if not sound and not damaged:
        say("There are no recipes yet. Add --save NAME to `surehand run` or `surehand run-plan`.")


@recipes.command()
def show(
    name: Name,
    version: Annotated[int | None, typer.Option(metavar="N", help="An old version.")] = None,
    as_json: Json = False,
) -> None:
    """Print a recipe as a plan file."""
    file, old = store.existing(name), store.old_versions(name)
    if version is not None and version not in old and version != store.named(name).version:
        raise UsageError(f'"{name}" has no version {version}. Its old versions: {", ".join(map(str, old)) or "none"}.')
    plan = load_plan(file := old.get(version or 0, file))
    if as_json:
        steps = [step.to_json() for step in plan.steps]
        print_json(_summary(name, plan) | {"file": str(file), "old_versions": list(old), "steps": steps})
    else:
        earlier = f"\n# Old versions: {', '.join(map(str, old))}" if old else ""
        console(errors=False).print(plain(f"# {file}{earlier}\n{plan_text(plan)}"), end="")


@recipes.command()
def run(
    name: Name,
    inputs: Inputs = None,
    secrets: Secrets = None,
    model: ModelName = None,
    private: Private = False,
    desktop: DesktopName = None,
    background: Background = False,
    window: WindowTitle = None,
    from_step: FromStep = None,
    yes: Yes = False,
    allow: Allow = None,
    dry_run: DryRun = False,
    task: Task = None,
    logs: Logs = None,
    config: Config = None,
    as_json: Json = False,
) -> int:
    """Replay a recipe. If a model is set, it repairs a step that no longer fits."""
    settings = settings_from(
        config, allow, secrets, model=model, logs=logs, background=background, desktop=desktop, dry_run=dry_run
    )
    check_given(plan := store.named(name), values := named_values(inputs))
    given, terminal = check_inputs(plan, values, settings, from_step), Terminal(console(as_json))
    with connect(settings, private, terminal) as session:

        def work() -> Result:
            return session.run_recipe(name, given, window=window, from_step=from_step, yes=yes, task=task)

        return report(work, terminal, as_json, resumable=not private)


def _keep(name: str, plan: Plan, as_json: bool) -> None:
    from surehand.safeguard.meaning import is_secret

    hidden = [step for step in plan.steps if step.action == "type" and is_secret(unquoted(step.target or ""))]
    names = [*plan.secrets, *(key for step in hidden for key in names_in(step.text or ""))]
    if stored := [key for key in names if plan.inputs.get(key) is not None]:
        raise UsageError(f'The secret "{stored[0]}" has a default, and a recipe stores no secret. Leave it empty.')
    if spelt := next((step for step in hidden if step.text and not names_in(step.text)), None):
        raise UsageError(
            f"Step {spelt.number} spells out a password or key, and a recipe stores no secret. "
            'Write "{password}" there, and add `secrets: [password]`.'
        )
    plan = store.keep(name, Plan(**{key: getattr(plan, key) for key in Plan.model_fields}))
    if as_json:
        print_json(_summary(name, plan))
    else:
        console(errors=False).print(plain(f'Saved version {plan.version} of "{name}" as {store.path_of(name)}'))


@recipes.command()
def save(
    folder: Annotated[Path, typer.Argument(metavar="TASK_FOLDER", help="A finished run's log, such as logs/demo.")],
    name: Name,
    as_json: Json = False,
) -> None:
    """Save the last finished run of a log folder as a recipe."""
    store.path_of(name)
    if not folder.is_dir():
        raise UsageError(f"{folder} is no folder. Give a run's log folder; for a plan file, use `recipes add`.")
    if not (folder / store.DRAFT).is_file():
        raise UsageError(
            f"{folder} holds no {store.DRAFT}: no `surehand run` or `run-plan` has finished there, or its steps "
            "cannot be repeated. To see why, run it with --save NAME."
        )
    _keep(name, load_plan(folder / store.DRAFT), as_json)


@recipes.command()
def add(
    file: Annotated[str, typer.Argument(help="A JSON or YAML plan, or - for standard input.")],
    name: Annotated[str | None, typer.Argument(help="By default the file's name.")] = None,
    request: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The request that replays it, with {NAME} for an input.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Add a plan file as a recipe."""
    if name is None and file == "-":
        raise UsageError("A plan on standard input needs a name: surehand recipes add - NAME")
    plan = plan_at(file)
    if getattr(plan, "opening", None):
        raise UsageError(f"{file} is a plan of UFO's. Begin its steps with Open, and take out `object`.")
    given = dict.fromkeys(names_in(request or ""))
    if unknown := given.keys() - names_in(plan_text(plan.model_copy(update={"task": None}))):
        raise UsageError(f"The request has {{{min(unknown)}}}, which no step uses.")
    plan = plan.model_copy(update={"task": request or plan.task, "inputs": given | plan.inputs})
    _keep(Path(file).stem if name is None else name, plan, as_json)


@recipes.command()
def edit(name: Name, as_json: Json = False) -> None:
    """Change a recipe in VISUAL or EDITOR. The old version is kept."""
    file = store.existing(name)
    draft = Path(tempfile.mkdtemp(prefix="surehand-"), file.name)
    try:
        draft.write_bytes(before := file.read_bytes())
    except OSError as problem:
        raise UsageError(f"{problem.filename} cannot be copied for the editor: {problem.strerror}.") from None
    try:
        edit_file(draft)
        if draft.exists() and draft.read_bytes() == before and not as_json:
            print("Nothing was changed.")
        else:
            _keep(name, load_plan(draft), as_json)
    except SurehandError as problem:
        raise UsageError(
            f'{problem} The recipe is as it was. Correct {draft}, and then: surehand recipes add "{draft}"'
        ) from None
    draft.unlink()
    if not any(draft.parent.iterdir()):
        draft.parent.rmdir()


@recipes.command()
def remove(name: Name, as_json: Json = False) -> None:
    """Remove a recipe with its old versions."""
    store.remove(name)
    if as_json:
        print_json({"removed": name})
    else:
        console(errors=False).print(plain(f'Removed "{name}".'))

"""Custom actions: typed Python functions that plans can call and planners are told of."""

import inspect
import runpy
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from surehand.errors import UsageError
from surehand.screen import Look, Window

F = TypeVar("F", bound=Callable[..., Any])
ENTRY_POINTS = "surehand.actions"
_ATTRIBUTE = "_surehand_action"


@dataclass(frozen=True)
class CustomAction:
    function: Callable[..., Any]
    parameters: type[BaseModel]
    looks: tuple[str, ...]
    """The parameters that are given the look, and not an argument."""
    application: str | None
    irreversible: bool

    @property
    def name(self) -> str:
        return self.function.__name__

    def serves(self, window: Window | None) -> bool:
        if self.application is None:
            return True
        return window is not None and self.application.casefold() in window.application.casefold()

    def arguments(self, given: Mapping[str, Any]) -> dict[str, Any]:
        try:
            return dict(self.parameters.model_validate(given))
        except ValidationError as problem:
            first = problem.errors()[0]
            where = ".".join(map(str, first["loc"]))
            raise UsageError(f'The argument "{where}" of {self.name}: {first["msg"]}. It takes {self}') from None

    def __str__(self) -> str:
        signature = inspect.signature(self.function)
        own = [each for each in signature.parameters.values() if each.name not in self.looks]
        return f"{self.name}{signature.replace(parameters=own)}: {' '.join((self.function.__doc__ or '').split())}"


def action(*, application: str | None = None, irreversible: bool = True) -> Callable[[F], F]:
    """Offer a function as `Call NAME`. A parameter of the type `Look` is given the run's window as it is then.

    `application` is a part of the name of the only application that it works in. A person is asked before each call,
    unless `irreversible` is False.
    """

    def mark(function: F) -> F:
        hints, fields = get_type_hints(function), dict[str, Any]()
        for name, parameter in inspect.signature(function).parameters.items():
            if name not in hints:
                raise UsageError(f'The parameter "{name}" of the action {function.__name__} needs a type.')
            if hints[name] is not Look:
                fields[name] = (hints[name], ... if parameter.default is parameter.empty else parameter.default)
        config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
        parameters = create_model(function.__name__, __config__=config, **fields)
        looks = tuple(name for name, hint in hints.items() if hint is Look and name != "return")
        setattr(function, _ATTRIBUTE, CustomAction(function, parameters, looks, application, irreversible))
        return function

    return mark


def _marked(source: str, load: Callable[[], Iterable[object]]) -> list[CustomAction]:
    try:
        found = [getattr(each, _ATTRIBUTE) for each in load() if inspect.isfunction(each) and hasattr(each, _ATTRIBUTE)]
    except Exception as problem:  # It is the user's own code, and may raise anything.
        raise UsageError(f"The actions in {source} cannot be loaded: {type(problem).__name__}: {problem}") from problem
    if not found:
        raise UsageError(f"{source} has no action. Mark a function with @surehand.action().")
    return found


def load_actions(files: Sequence[Path]) -> dict[str, CustomAction]:
    """From the files in the settings, and from installed packages' entry points: each a module or a function."""

    def of_file(path: Path) -> list[CustomAction]:
        return _marked(str(path), lambda: runpy.run_path(str(path.expanduser())).values())

    def of_package(point: Any) -> list[CustomAction]:
        return _marked(f"the entry point {point.value}", lambda: [loaded := point.load(), *vars(loaded).values()])

    actions: dict[str, CustomAction] = {}
    for found in (*map(of_package, entry_points(group=ENTRY_POINTS)), *map(of_file, files)):
        for each in found:
            if actions.setdefault(each.name, each) is not each:
                raise UsageError(f'Two actions are called "{each.name}". Rename one of them.')
    return actions


def action_called(name: str, actions: Mapping[str, CustomAction]) -> CustomAction:
    if name not in actions:
        known = f"There are {', '.join(actions)}." if actions else "Name its file in the setting `actions`."
        raise UsageError(f'There is no action "{name}". {known}')
    return actions[name]

"""Output that is not JSON. Each module of views/ declares some, by the name of their action."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from lsearch_tui.catalogue.declarations import import_modules

_BATCH_WIDTH = 100


@dataclass(frozen=True)
class Terminal:
    json: bool  # --json or --pretty was given
    is_terminal: bool
    colour: bool
    links: bool
    width: int


# (result, parameters, terminal) → the text to print, or None for the JSON. Not used with --json.
Render = Callable[[Any, Any, Terminal], str | None]
# May change the parameters that were given, before the action runs.
Prepare = Callable[[dict[str, Any], Terminal], None]
R = TypeVar("R", bound=Render)


@dataclass(frozen=True)
class View:
    render: Render
    prepare: Prepare | None
    is_format: bool  # The result alone shows nothing of --format, so a batch needs this view.


_declared: dict[str, View] = {}


def view(
    action: str, *, prepare: Prepare | None = None, is_format: bool = False
) -> Callable[[R], R]:
    def declare(render: R) -> R:
        _declared[action] = View(render, prepare, is_format)
        return render

    return declare


@cache
def views() -> Mapping[str, View]:
    import_modules("lsearch_tui.cli.views")
    return _declared


def step_as_text(action: str, result: Any, params: Any) -> str | None:
    """For a step of a batch, whose text goes into JSON."""
    if not ((found := views().get(action)) and found.is_format):
        return None
    return found.render(result, params, Terminal(False, False, False, False, _BATCH_WIDTH))

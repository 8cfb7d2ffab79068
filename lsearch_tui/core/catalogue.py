"""The one list of actions. Every face, the gate and the docs are drawn from it."""

import enum
import importlib
import inspect
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_type_hints

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.core.params import Parameter, parameters_of

if TYPE_CHECKING:
    from lsearch_tui.core.call import Call

F = TypeVar("F", bound=Callable[..., Any])
Params = Mapping[str, Any]
Group = Literal["Connect", "Search", "Read", "Act", "Tabs", "Capture", "Supervise", "Set up"]
StuckHelper = Literal["fail", "replace", "ask anyway"]


class Effect(enum.Enum):
    """What an action does to the world, which decides how the gate treats it."""

    INSPECTS = "shows lsearch's own state"
    DELEGATES = "runs other actions, each through the gate"
    READS = "reads a page"
    NAVIGATES = "loads or scrolls a page"
    CHANGES = "changes a page, or a site's data"
    REVEALS = "reveals a secret"
    TIGHTENS = "governs lsearch, giving agents nothing more"
    LOOSENS = "governs lsearch, and is the supervisor's to do"

    @property
    def uses_browser(self) -> bool:
        return self in (Effect.READS, Effect.NAVIGATES, Effect.CHANGES, Effect.REVEALS)

    @property
    def needs_consent(self) -> bool:
        return self in (Effect.CHANGES, Effect.REVEALS)


@dataclass(frozen=True)
class Command:
    """Something with a name and parameters. The first line of its docstring is its help."""

    name: str
    function: Callable[..., Any]
    group: Group
    example: str

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        return parameters_of(self.function)

    @property
    def description(self) -> str:
        return inspect.getdoc(self.function) or ""

    @property
    def help(self) -> str:
        return self.description.partition("\n")[0]

    def check(
        self, given: Params, setting: Callable[[str], Any] = lambda _: None
    ) -> dict[str, Any]:
        """Every parameter, validated, with defaults from the config or else the signature."""
        if unknown := given.keys() - {parameter.name for parameter in self.parameters}:
            name = one_line(min(unknown), 60)
            raise LsearchError("usage_error", f"{self.name} has no parameter {name!r}.")
        params = {}
        for parameter in self.parameters:
            value = given.get(parameter.name)
            if value is None and parameter.spec.setting:
                value = setting(parameter.spec.setting)
            if value is None and parameter.required:
                raise parameter.missing()
            params[parameter.name] = parameter.default if value is None else parameter.check(value)
        return params


@dataclass(frozen=True)
class Action(Command):
    effect: "Effect | Callable[[Call], Effect]"
    says: str | Callable[[Params], str] | None
    timeout_ms: int | None
    needs_helper: bool | Callable[[Params], bool]
    stuck_helper: StuckHelper

    @property
    def result(self) -> Any:
        """The TypedDict that it returns. The gate adds `ok`."""
        return get_type_hints(self.function)["return"]


_PACKAGE = "lsearch_tui.actions"
_declared: dict[str, Action] = {}


def action(
    name: str,
    *,
    effect: "Effect | Callable[[Call], Effect]",
    group: Group,
    example: str,
    says: str | Callable[[Params], str] | None = None,
    timeout_ms: int | None = None,
    needs_helper: bool | Callable[[Params], bool] = False,
    stuck_helper: StuckHelper = "fail",
) -> Callable[[F], F]:
    """Declare `function(call, …parameters) -> TypedDict` as an action.

    effect: fixed, or worked out from `call.params`.
    example: its arguments in a whole command, after `lsearch`, such as "tabs new example.com".
    says: the journal's words, with parameters in braces, such as "fill {element} with {value}".
        The default is the name and the positionals. The gate adds the site.
    timeout_ms: replaces the usual default for --timeout.
    needs_helper: it leaves or waits for something in the helper, so one must be started.
    stuck_helper: what to do about one that is frozen or of another version.
    """

    def declare(function: F) -> F:
        _declared[name] = Action(
            name, function, group, example, effect, says, timeout_ms, needs_helper, stuck_helper
        )
        return function

    return declare


def import_modules(package: str) -> None:
    """Import every module of a package, so that what they declare is known."""
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
        importlib.import_module(f"{package}.{module.name}")


@cache
def actions() -> Mapping[str, Action]:
    import_modules(_PACKAGE)
    order = [f"{_PACKAGE}.{family}" for family in importlib.import_module(_PACKAGE).FAMILIES]

    def place(declared: Action) -> int:
        module = declared.function.__module__
        return order.index(module) if module in order else len(order)

    return {declared.name: declared for declared in sorted(_declared.values(), key=place)}


def find(name: str) -> Action:
    if found := actions().get(name):
        return found
    raise LsearchError("usage_error", f"There is no action {one_line(name, 60)!r}.")

"""The one list of actions. Every face, the gate and the docs are drawn from it."""

import enum
import importlib
import inspect
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Generic, Literal, Required, TypedDict, TypeVar, Unpack, get_type_hints

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.catalogue.params import Parameter, parameters_of

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
Params = Mapping[str, Any]
Group = Literal["Connect", "Search", "Read", "Act", "Tabs", "Capture", "Supervise", "Set up"]
# What it does to its element. An edit submits no form and follows no link, a key may do so for
# the element itself, and a click also for what is inside it, though not in a text field.
Gesture = Literal["edit", "key", "click", "any"]
# What a loosening reaches, and so when everyday Chrome makes it need a person: whenever that is a
# saved profile, only while it is the chosen one, or as the action itself decides.
Reach = Literal["every browser", "this browser", "its own check"]
StuckHelper = Literal["fail", "replace", "ask anyway"]


class Done(TypedDict, Generic[T]):
    result: T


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

    @cached_property
    def flags(self) -> dict[str, Parameter]:
        """By each name that a command line may use."""
        flags = (p for p in self.parameters if not p.positional and not p.spec.prompted)
        return {name: flag for flag in flags for name in (flag.flag, *flag.spec.aliases)}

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


@dataclass(frozen=True, kw_only=True)
class Action(Command):
    """All that the gate, the journal and the cards know of an action. Each default is strict."""

    effect: Effect | Callable[[Any], Effect]  # fixed, or worked out from the `Call`
    # The journal's words, such as "fill {element} with {value}". Else the name and positionals.
    says: str | Callable[[Params], str] | None = None
    may_stand: bool | Callable[[Params], bool] = False  # be allowed for 30 minutes in advance
    gesture: Gesture = "any"
    is_input: bool = False  # It does no more than a hand could, so `ask-to-send` lets it run.
    pastes: bool | Callable[[Params], bool] = False  # What it would type cannot be seen.
    reach: Reach = "every browser"
    followed: bool = False  # The workbench shows its result when it follows an agent.
    is_step: bool = False  # It moves no page, but doing the job again needs it.
    is_answer: bool = False  # It is recorded in the entry that asked, unless it fails.
    hands_over: bool = False  # Given again, it waits on, unhindered by the pause that it began.
    by_agents: bool = False  # It uses no browser, but its result is an agent's to read.
    timeout_ms: int | None = None  # replaces the usual default for --timeout
    needs_helper: bool | Callable[[Params], bool] = False  # It leaves or awaits something there.
    stuck_helper: StuckHelper = "fail"  # what to do about one that is frozen or of another version
    # Raises if the parameters do not go together, before the person is asked about them.
    validate: Callable[[Params], object] | None = None

    def check(
        self, given: Params, setting: Callable[[str], Any] = lambda _: None
    ) -> dict[str, Any]:
        params = super().check(given, setting)
        if self.validate:
            self.validate(params)
        return params

    @property
    def result(self) -> Any:
        """The TypedDict that it returns. The gate adds `ok`."""
        return get_type_hints(self.function)["return"]


class Traits(TypedDict, total=False):
    effect: Required[Effect | Callable[[Any], Effect]]
    says: str | Callable[[Params], str]
    may_stand: bool | Callable[[Params], bool]
    gesture: Gesture
    is_input: bool
    pastes: bool | Callable[[Params], bool]
    reach: Reach
    followed: bool
    is_step: bool
    is_answer: bool
    hands_over: bool
    by_agents: bool
    timeout_ms: int
    needs_helper: bool | Callable[[Params], bool]
    stuck_helper: StuckHelper
    validate: Callable[[Params], object]


_PACKAGE = "lsearch_tui.actions"
_declared: dict[str, Action] = {}


def _families() -> dict[str, Group]:
    listed = importlib.import_module(_PACKAGE).FAMILIES.items()
    return {f"{_PACKAGE}.{family}": group for group, families in listed for family in families}


def action(name: str, *, example: str = "", **traits: Unpack[Traits]) -> Callable[[F], F]:
    """Declare `function(call, …parameters) -> TypedDict`. `example` is some arguments for it."""

    def declare(function: F) -> F:
        group = _families()[function.__module__]
        _declared[name] = Action(name, function, group, f"{name} {example}".strip(), **traits)
        return function

    return declare


def holds(trait: bool | Callable[[Params], bool], params: Params) -> bool:
    return trait(params) if callable(trait) else trait


def import_modules(package: str) -> None:
    """Import every module of a package, so that what they declare is known."""
    for module in pkgutil.iter_modules(importlib.import_module(package).__path__):
        importlib.import_module(f"{package}.{module.name}")


@cache
def actions() -> Mapping[str, Action]:
    import_modules(_PACKAGE)
    order = list(_families())
    listed = sorted(_declared.values(), key=lambda it: order.index(it.function.__module__))
    return {declared.name: declared for declared in listed}


def find(name: str) -> Action:
    if found := actions().get(name):
        return found
    raise LsearchError("usage_error", f"There is no action {one_line(name, 60)!r}.")

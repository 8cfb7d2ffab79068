"""An action's parameters, read from its signature.

Those before `*` are positional on the command line and the rest are flags. Each is
`Annotated[TYPE, Param(...)]`, where TYPE is str, int, bool, a Literal of strings or a list of
strings, optionally `| None`. A list takes the remaining positionals, or is a repeatable flag.
"""

import inspect
import types
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line, well_formed
from lsearch_tui.storage.config import MAX_NUMBER


@dataclass(frozen=True)
class Param:
    help: str
    metavar: str | None = None
    flag: str | None = None  # where it is not `--the-name`
    aliases: tuple[str, ...] = ()  # "-f", "--max-results"
    minimum: int = 0
    maximum: int = MAX_NUMBER
    setting: str | None = None  # the config key that gives its default, if set
    # What the gate needs to know about the value:
    url: bool = False  # completed and checked against the site policy before the action runs
    loaded: bool = True  # Such an address is requested, so refusing a write to it closes it.
    sent: bool = False  # text for a site, other than an address or what is typed in an element
    element: bool = False  # a ref, words or a selector, described on approval cards
    or_focused: bool = True  # Left out, such an element is the focused one, and otherwise none.
    point: bool = False  # Its first X,Y narrows the parameter `element` to what lies there.
    tab: bool = False  # a tab id, which stands in for --target
    session: bool = False  # a session's name, in whose story the entry then belongs
    whole: bool = False  # words for a reader, which a summary does not cut
    upload: bool = False  # a file to send, which is read before the person is asked
    endless: bool = False  # a flag that keeps the command running, so no batch takes it
    prompted: bool = False  # never taken from the command line, where others could see it
    private: bool = False  # on no card and in no journal, except as these four say:
    typed: bool = False  # text for its element, and so secret only if that is
    quoted: bool = False  # text that its element has already, and secret only if that is
    on_card: Callable[[str], str] | None = None  # what the person is shown of it
    outline: Callable[[str], str] | None = None  # what the journal keeps of it


EL_HELP = 'A ref, words such as `button "Save"`, or a CSS selector'
El = Annotated[str, Param(EL_HELP, "EL", element=True)]


@dataclass(frozen=True)
class Parameter:
    name: str
    spec: Param
    kind: type
    choices: tuple[str, ...]
    many: bool
    positional: bool
    required: bool
    default: Any

    @property
    def flag(self) -> str:
        return self.spec.flag or "--" + self.name.rstrip("_").replace("_", "-")

    @property
    def metavar(self) -> str:
        by_kind = "N" if self.kind is int and not self.positional else self.name.upper()
        return self.spec.metavar or "|".join(self.choices) or by_kind

    @property
    def is_path(self) -> bool:
        return self.metavar in ("PATH", "FILE", "DIR")

    @property
    def label(self) -> str:
        return self.spec.metavar or self.name.upper() if self.positional else self.flag

    def check(self, value: Any) -> Any:
        if not self.many:
            return self._check_one(value)
        items = value if isinstance(value, list | tuple) else [value]
        if self.required and not items:
            raise self.missing()
        return [self._check_one(item) for item in items]

    def missing(self) -> LsearchError:
        return LsearchError("usage_error", f"{self.label} is required.")

    def _check_one(self, value: Any) -> Any:
        if type(value) is not self.kind:
            wanted = {str: "text", int: "a whole number", bool: "true or false"}[self.kind]
        elif self.choices and value not in self.choices:
            wanted = "one of " + ", ".join(self.choices)
        elif type(value) is int and not self.spec.minimum <= value <= self.spec.maximum:
            wanted = f"a number from {self.spec.minimum} to {self.spec.maximum}"
        else:
            # A path keeps its undecodable bytes, so that it still names the caller's file.
            is_text = isinstance(value, str) and not self.is_path
            return well_formed(str(value)) if is_text else value
        shown = "" if self.spec.private else f", not {one_line(repr(value), 60)}"
        raise LsearchError("usage_error", f"{self.label} takes {wanted}{shown}.")


def parameters_of(function: Callable[..., Any]) -> tuple[Parameter, ...]:
    """The declared parameters: all but the first, which is the call itself."""
    hints = get_type_hints(function, include_extras=True)
    found = []
    for name, declared in list(inspect.signature(function).parameters.items())[1:]:
        kind, spec = get_args(hints[name])
        if get_origin(kind) in (Union, types.UnionType):
            (kind,) = (option for option in get_args(kind) if option is not type(None))
        if many := get_origin(kind) is not None and get_origin(kind) is not Literal:
            (kind,) = get_args(kind)
        choices = get_args(kind)
        required = declared.default is declared.empty
        found.append(
            Parameter(
                name=name,
                spec=spec,
                kind=str if choices else kind,
                choices=choices,
                many=many,
                positional=declared.kind is not declared.KEYWORD_ONLY,
                required=required,
                default=None if required else declared.default,
            )
        )
    return tuple(found)

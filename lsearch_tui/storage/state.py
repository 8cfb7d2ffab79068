"""state.toml: the saved connections, and what must outlive the helper."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, get_origin

import tomli_w

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import Site
from lsearch_tui.storage import toml_text
from lsearch_tui.storage.toml_file import Mistake, Table, TomlFile

Mode = Literal["existing", "managed", "endpoint"]
Logins = Literal["everyday", "login"]
BUILT_IN_PROFILES: dict[Mode, str] = {
    "existing": "everyday",
    "managed": "agent",
    "endpoint": "custom",
}


@dataclass(frozen=True)
class Choice:
    """How to reach one profile's browser."""

    mode: Mode
    browser: str = "auto"
    folder: str | None = None
    port: int | None = None
    browser_path: str | None = None
    headless: bool = False
    address: str | None = None  # with any token redacted; the whole is then in the keyring
    has_token: bool = False
    created_folder: bool = False  # lsearch made it, so removing the profile may delete it
    port_given: bool = False  # the person asked for `port`; else it is only where it last listened


@dataclass
class State:
    active: str | None = None  # the chosen profile
    profiles: dict[str, Choice] = field(default_factory=dict)
    sessions: dict[str, bool] = field(default_factory=dict)  # name → isolated
    secrets: dict[str, dict[str, Any]] = field(default_factory=dict)  # name → origin and totp
    tasks: dict[str, dict[str, Any]] = field(default_factory=dict)  # session → words and sites
    messages: dict[str, list[str]] = field(default_factory=dict)  # session → not yet received
    held: dict[str, bool] = field(default_factory=dict)  # the sessions that are paused by name
    logins: dict[str, bool] = field(default_factory=dict)  # the folders that `login` has opened
    paused: bool = False
    denied: bool = False  # the last attempt was refused in the browser's dialog
    lock: str | None = None  # a salted hash of the passphrase
    imported: bool = False  # Local-Search's files have been read

    @property
    def choice(self) -> Choice | None:
        return self.profiles.get(self.active or "")

    @property
    def everyday(self) -> dict[str, Choice]:
        return {name: it for name, it in self.profiles.items() if it.mode == "existing"}

    def logins_in(self, profile: str | None) -> Logins | None:
        """Why this profile is known to hold the person's logins, if it is."""
        if profile in self.everyday or profile == BUILT_IN_PROFILES["existing"]:
            return "everyday"
        choice = self.profiles.get(profile or "")
        return "login" if choice and choice.folder in self.logins else None


def _build(kind: Any, table: Any, where: tuple[str, ...]) -> Any:
    hints = {it.name: str if it.type is Mode else it.type for it in fields(kind)}
    try:
        for key, value in table.items():
            hint, given = hints.get(key), type(value)
            if hint not in (given, given | None) and get_origin(hint) is not given:
                raise Mistake((*where, key), f"{key} is not understood.")
        return kind(**table)
    except (TypeError, AttributeError):
        raise Mistake(where, "this entry is not understood.") from None


def _interpret(table: Table) -> State:
    state: State = _build(State, table, ())
    state.profiles = {
        name: _build(Choice, entry, ("profiles", name)) for name, entry in state.profiles.items()
    }
    for name, choice in state.profiles.items():
        if choice.mode not in BUILT_IN_PROFILES:
            raise Mistake(("profiles", name, "mode"), "mode is not understood.")
    for name, entry in state.secrets.items():
        if not isinstance(entry, dict) or entry.keys() != {"origin", "totp"}:
            raise Mistake(("secrets", name), "this entry is not understood.")
    for name, texts in state.messages.items():
        if not isinstance(texts, list) or set(map(type, texts)) != {str}:
            raise Mistake(("messages", name), "this entry is not understood.")
    for name, entry in state.tasks.items():
        kinds = {key: type(it) for key, it in entry.items()} if isinstance(entry, dict) else {}
        if kinds != {"words": str, "sites": list} or set(map(type, entry["sites"])) != {str}:
            raise Mistake(("tasks", name), "this entry is not understood.")
        try:
            list(map(Site.parse, entry["sites"]))
        except LsearchError as error:
            raise Mistake(("tasks", name, "sites"), error.message) from None
    return state


def _without_blanks(pairs: list[tuple[str, Any]]) -> Table:
    return {key: value for key, value in pairs if value not in (None, False, {})}


class StateFile(TomlFile[State]):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder / "state.toml", _interpret)

    @contextmanager
    def editing(self, patience: float = 5.0) -> Iterator[State]:
        with self.editing_table(patience) as table:
            state = _interpret(self.table())
            yield state
            table.clear()
            table.update(asdict(state, dict_factory=_without_blanks))

    def _text_for(self, table: Table) -> str:
        return toml_text.marked(tomli_w.dumps(table))

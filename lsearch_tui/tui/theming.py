"""Themes: the TOML files that ship, and the person's own."""

import tomllib
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from textual.color import Color, ColorParseError
from textual.theme import Theme

from lsearch_tui.base.files import decode

DEFAULT = "dark"
TEXT_COLOURS = ("foreground", "muted", "primary", "accent", "success", "warning", "error")
GROUNDS = ("background", "surface", "selection")
COLOURS = (*TEXT_COLOURS, *GROUNDS, "border")
SESSION_COLOURS = 6
_IN_WHEEL = Path(__file__).with_name("themes")
SHIPPED = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parents[2] / "themes"


@dataclass
class Themes:
    chosen: str = DEFAULT
    by_name: dict[str, Theme] = field(default_factory=dict)
    complaints: list[str] = field(default_factory=list)


def _read(path: Path) -> dict[str, object]:
    if not path.is_file():
        raise ValueError("it is not a file")
    return tomllib.loads(decode(path.read_bytes()))


def _colour(key: str, value: object) -> str:
    with suppress(ColorParseError):
        if isinstance(value, str) and (colour := Color.parse(value)).ansi is None:
            return colour.hex6
    raise ValueError(f'{key} takes a colour, such as "#7aa2f7"')


def _theme(name: str, table: dict[str, object]) -> Theme:
    if unknown := table.keys() - {*COLOURS, "dark", "sessions"}:
        raise ValueError(f"{min(unknown)} is not one of a theme's keys")
    if not isinstance(table["dark"], bool):
        raise ValueError("dark takes true or false")
    if not (isinstance(sessions := table["sessions"], list) and sessions):
        raise ValueError("sessions takes a list of colours")
    colours = {key: _colour(key, table[key]) for key in COLOURS}
    variables = {key: colours.pop(key) for key in ("muted", "selection", "border")}
    for number in range(SESSION_COLOURS):
        variables[f"session-{number}"] = _colour("sessions", sessions[number % len(sessions)])
    variables["input-selection-background"] = variables["selection"]
    return Theme(name=name, dark=table["dark"], variables=variables, **colours)  # type: ignore[arg-type]


def load(config_folder: str) -> Themes:
    """A person's theme takes the colours that it leaves out from `dark` or `light`."""
    shipped = {path.stem: _read(path) for path in sorted(SHIPPED.glob("*.toml"))}
    themes = Themes(by_name={name: _theme(name, table) for name, table in shipped.items()})
    for path in sorted(Path(config_folder, "themes").glob("*.[tT][oO][mM][lL]")):
        try:
            table = _read(path)
            base = shipped["dark" if table.get("dark", True) else "light"]
            themes.by_name[path.stem] = _theme(path.stem, base | table)
        except (OSError, ValueError, RecursionError) as error:
            themes.complaints.append(f"Skipped the theme {path.name}: {error}.")
    with suppress(OSError, ValueError, RecursionError):  # The helper reports a damaged config.
        chosen = str(_read(Path(config_folder, "config.toml")).get("theme", DEFAULT))
        if chosen in themes.by_name:
            themes.chosen = chosen
        else:
            themes.complaints.append(f"There is no theme {chosen!r}, so this is {DEFAULT!r}.")
    return themes

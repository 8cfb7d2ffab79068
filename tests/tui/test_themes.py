import itertools
import tomllib

import pytest
from textual.color import Color

from lsearch_tui.tui import theming
from lsearch_tui.tui.app import Workbench
from tests.tui.person import workbench

SHIPPED = {path.stem: tomllib.loads(path.read_text()) for path in theming.SHIPPED.glob("*.toml")}


def luminance(colour):
    linear = [
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
        for part in Color.parse(colour).normalized
    ]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def contrast(*pair):
    """As WCAG 2 defines it."""
    darker, lighter = sorted(map(luminance, pair))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize(
    "name", sorted({"dark", "light", "high-contrast", "colour-blind", *SHIPPED})
)
def test_all_text_stands_out_from_every_background(name):
    theme, least = SHIPPED[name], 7 if name == "high-contrast" else 4.5
    inks = [theme[key] for key in theming.TEXT_COLOURS] + theme["sessions"]
    pairs = itertools.product(inks, (theme[key] for key in theming.GROUNDS))
    assert [pair for pair in pairs if contrast(*pair) < least] == []


@pytest.mark.parametrize(
    "text",
    [
        b"primary = ",
        b"primary = 3",
        b'primary = "$x"',
        b'primry = "red"',
        b"sessions = []",
        b"\xff\x00",
        b'dark = "no"',
    ],
)
def test_a_broken_theme_is_named_and_skipped(tmp_path, text):
    (tmp_path / "themes").mkdir()
    (tmp_path / "themes/broken.toml").write_bytes(text)
    (tmp_path / "config.toml").write_text('theme = "broken"')
    themes = theming.load(str(tmp_path))
    assert (themes.chosen, themes.by_name.keys()) == ("dark", SHIPPED.keys())
    assert "broken.toml" in themes.complaints[0]


async def test_a_theme_is_previewed_saved_and_worn_at_the_next_start(fresh, monkeypatch):
    monkeypatch.setattr(Workbench, "NOTIFICATION_TIMEOUT", 600)  # However slowly it starts.
    (fresh.config / "themes").mkdir(parents=True)
    (fresh.config / "themes/mine.TOML").write_bytes(b'\xef\xbb\xbfbackground = "#102030"\r\n')
    (fresh.config / "themes/x [b].toml").write_text("background = [")
    async with workbench(fresh) as person:
        await person.sees("Skipped the theme x [b].toml")
        await person.press("T", "end")
        await person.until(lambda: person.bench.theme == "mine")
        await person.press("escape")
        await person.until(lambda: person.bench.theme == "dark")
        await person.press("ctrl+p")
        await person.answer("choose a theme")
        await person.sees("high-contrast")
        await person.press("end", "enter")
        await person.sees("set theme to mine")
    assert Workbench(person.bench.client).current_theme.background == "#102030"

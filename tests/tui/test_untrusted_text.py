"""Whatever a page says is shown as text, and a password is not shown at all."""

import html

from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from lsearch_tui.tui import document
from lsearch_tui.tui.text import Span, content, crop, width_of, wrap
from lsearch_tui.tui.typesetting import typeset
from tests.tui.person import workbench

MARKUP = "x [/y] a [b + c [@click=app.quit]z\\"
PIECES = ["# ", "> ", "- ", "1. ", "```\n", "\n", "\n\n", "|a|b|\n|-|-|\n", "|", "**", "[", "](u)"]
PIECES += ["漢字", "🐍", "\x1b[2J", "&#27;", "\t", "word ", "x" * 90, "![", "`", "~~", "  \n", "\r"]


async def test_markup_is_shown_as_it_is_in_every_pane(lsearch, site, engines):
    words = html.escape(MARKUP)
    url = site.page(
        f"<h1>{words}</h1><label>{words} <input id=f></label><input type=password id=p>"
        f"<script>p.value = 'auto' + 'filled'; document.cookie = '[/y]=1'</script>",
        title=words,
    )
    engines(one=[(words, url)])
    async with workbench(lsearch, (200, 50)) as person:
        await person.enter(MARKUP)
        await person.sees(f"1 {MARKUP}", f"search {MARKUP}")
        await person.press("enter")
        await person.sees("tokens", f"● {MARKUP[:12]}")
        await person.press("o")
        await person.sees("Outline", f"▌{MARKUP}")
        await person.press("escape", "7")
        await person.sees("▌[/y]")
        await person.press("6")
        await person.sees(f"textbox     {MARKUP}", "<redacted>")
        assert "autofilled" not in person.screen()
        await person.press("enter")
        await person.sees(f'━ Fill textbox "{MARKUP}')
        await person.press("escape")
        person.bench.copy(MARKUP)
        await person.sees(f"Copied: {MARKUP}")

        lsearch("open", url)
        lsearch("policy", "mode", "ask")
        fill = lsearch.start("fill", "#f", MARKUP)
        await person.sees(f"Value    {MARKUP}")
        fill.process.kill()


@settings(max_examples=80)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.integers(20, 120))
def test_any_markdown_is_typeset_as_printable_lines(markdown, width):
    for number, block in enumerate(document.from_markdown(markdown).blocks):
        for line in typeset(block, number, width).lines:
            assert width_of(line) <= width
            assert "".join(span.text for span in line).isprintable()


@given(st.text("ab 漢🐍[/]\\\x1b\n"), st.integers(2, 30))
def test_wrapping_loses_nothing_and_cropping_fits(text, width):
    span = Span(text, "bold")
    rows = ["".join(part.text for part in row) for row in wrap([span], width)]
    assert "".join(rows).replace(" ", "") == span.text.replace(" ", "")
    assert max(map(cell_len, rows)) <= width
    assert width_of(crop([span], width)) <= width
    assert content([[span]]).plain == span.text

"""Editors, sliders, drawn lists and copied text, in each browser."""

from tests.support.widgets import CODE_EDITOR, COMBOBOX, COPY_BUTTON, SLIDER


def test_widgets_hold_what_was_asked(browser, site):
    rich = "<p contenteditable>The old pier</p>"
    fickle = """<input id=drop onblur="value = ''">"""
    browser("open", site.page(CODE_EDITOR + SLIDER + COPY_BUTTON + rich + fickle + COMBOBOX))
    assert "pending" in browser("fill", "#drop", "Ada")["result"]
    assert browser.fails("click", "#copy")["code"] == "text_not_kept"
    browser("fill", "#code", "if (a):\n    b")
    browser("fill", "#crew", 24)
    browser("select", "#port", "Oslo")
    browser("select-text", "p", "old")
    browser("insert", "north")
    browser("click", "#copy")
    assert browser("clipboard", "read")["result"] == {"text": "invite-42"}
    held = "[model, crew.ariaValueNow, chosen, document.querySelector('p').innerText.split(/\\s/)]"
    assert browser("eval", held)["value"] == [
        "if (a):\n    b",
        "24",
        "Oslo",
        ["The", "north", "pier"],
    ]

"""Which later saves a 30-minute approval of an autosave covers, once its page has moved."""

from urllib.parse import urlencode

import pytest

from lsearch_tui.browser.request_hook import PausedRequest, Sender
from lsearch_tui.supervision.inputs import Input, Typed
from lsearch_tui.supervision.private_text import PrivateText
from lsearch_tui.supervision.send_rules import SendRules

NEW, DRAFT, OTHER = (f"https://a.example/{it}" for it in ("new", "drafts/7", "drafts/8"))
FORM = {"title": "Winter hours", "body": ""}


class Editor:
    def __init__(self):
        self.rules = SendRules(PrivateText())
        self.fill(NEW)
        assert self.save(NEW) is None

    def give(self, page, control, **traits):
        self.rules.inputs.add("tab", Input("any", page, control, **traits))

    def fill(self, page):
        self.give(page, "Title", is_edit=True)
        self.rules.inputs.add_typed(Typed(FORM["title"], "Title", False, page), continues=False)

    def save(self, url=DRAFT, form=FORM, *, page=None, kind="fetch", document=1, method="POST"):
        headers = {"content-type": "application/x-www-form-urlencoded"}
        request = PausedRequest(url, method, kind, False, headers, urlencode(form).encode())
        request.sender = Sender(("tab",), page or url, document)
        return self.rules.read(request).creating_kind


def test_a_draft_is_followed_to_one_new_address():
    editor = Editor()
    editor.give(NEW, None)  # A key in the field, such as that for bold.
    editor.give(DRAFT, "More actions")
    assert editor.save(form=FORM | {"body": '{"text": "Shut"}', "revision": "2"}) == "POST /new"
    assert editor.save(form=FORM | {"title": "Summer hours"}) == "POST /new"
    assert editor.save(OTHER) is None


@pytest.mark.parametrize(
    "how",
    [
        {"page": NEW},
        {"kind": "document"},
        {"document": 2},
        {"method": "DELETE"},
        {"form": FORM | {"action": "publish"}},
        {"form": FORM | {"title": "Another page"}},
        {"form": {"title": FORM["title"]}},
    ],
)
def test_another_request_is_not_that_draft(how):
    assert Editor().save(**how) is None


@pytest.mark.parametrize(
    "between",
    [
        lambda editor: editor.give(NEW, "Next page"),
        lambda editor: editor.give(NEW, "Title", link=DRAFT),
        lambda editor: editor.give(NEW, "Title", submits=True),
        lambda editor: editor.fill(DRAFT),
    ],
)
def test_nor_is_one_where_the_agent_led_or_typed_the_same_again(between):
    between(editor := Editor())
    assert editor.save() is None

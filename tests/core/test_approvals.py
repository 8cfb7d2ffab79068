import base64
import io

import pytest
from PIL import Image

from tests.support.supervisor import Supervisor
from tests.support.waiting import until

SHOP = """<form action=/order method=post><label>Note <input name=note></label>
<label>Password <input name=pw type=password></label><button id=order>Place order</button></form>
<button id=like onclick="fetch('/like')">Like</button>
<form><button id=other></button></form><label for=other><b>Buy</b></label><iframe></iframe>"""


@pytest.fixture
def shop(lsearch, site):
    site.page("Thanks", "/order")
    lsearch("open", site.page(SHOP))
    lsearch("policy", "mode", "ask")


def waiting(lsearch):
    return until(lambda: lsearch("approvals", "list")["approvals"])[0]


def test_allowed_once_from_another_shell(lsearch, site, shop):
    click = lsearch.start("click", "#order")
    approval = waiting(lsearch)
    assert approval["summary"] == f'click button "Place order" on 127.0.0.1:{site.port}'
    assert site.seen("/order") == []
    assert (
        lsearch.fails("approvals", "allow", approval["id"], "--remember")["code"]
        == "invalid_argument"
    )
    lsearch("approvals", "allow", approval["id"])
    click.result()
    assert len(site.wait_for("/order")) == 1
    assert lsearch.fails("approvals", "allow", approval["id"])["code"] == "approval_not_found"


def test_a_point_is_asked_about_as_what_lies_there_and_checked_again(lsearch, site, shop):
    lsearch("screenshot", "--base64")
    box = lsearch("snapshot", "--match", "order")["snapshot"]["elements"][0]["bounds"]
    at = f"{box['x'] + 5},{box['y'] + 5}"
    with Supervisor(lsearch) as person:
        click = lsearch.start("click", "--at", at)
        card = person.card()
        assert card["summary"].startswith(f'click button "Place order" at {at} of the screenshot')
        assert not card["canStand"]
        person.call("eval", {"expression": "order.before(like)"}, {"session": "default"})
        person.call("approvals allow", {"id": card["id"]})
        assert click.error()["code"] == "approval_stale"
    assert site.seen("/order") + site.seen("/like") == []


def test_a_refusals_reason_reaches_the_agent(lsearch, site, shop):
    click = lsearch.start("click", "#order")
    lsearch("approvals", "deny", waiting(lsearch)["id"], "--reason", "Too dear")
    error = click.error()
    assert (error["code"], "Too dear" in error["message"]) == ("action_denied", True)
    assert site.seen("/order") == []


def test_the_card_shows_the_element_and_the_value_but_no_password(lsearch, shop):
    with Supervisor(lsearch) as workbench:
        for field, shown in (("note", "Leave at the door"), ("pw", "<redacted>")):
            fill = lsearch.start("fill", f"[name={field}]", "Leave at the door")
            card = workbench.card()
            assert card["value"] == shown
            picture = Image.open(io.BytesIO(base64.b64decode(card["picture"]))).convert("RGB")
            assert any(r > 200 and g < 70 for _, (r, g, _) in picture.getcolors(1 << 24))
            workbench.call("approvals deny", {"id": card["id"]})
            fill.error()
            workbench.wait_for(lambda: not workbench.state["approvals"])


@pytest.mark.parametrize(
    "change",
    [
        "order.textContent = 'Empty the account'",
        "document.forms[0].note.value = 'Send to someone else'",
        "history.pushState(0, '', '/elsewhere')",
        "order.outerHTML = order.outerHTML",
    ],
)
def test_an_approval_holds_only_for_what_was_shown(lsearch, site, shop, change):
    with Supervisor(lsearch) as workbench:
        click = lsearch.start("click", "#order")
        card = workbench.card()
        workbench.call("eval", {"expression": change}, {"session": "default"})
        workbench.call("approvals allow", {"id": card["id"]})
        assert click.error()["code"] == "approval_stale"
    assert site.seen("/order") == []


def test_an_approval_goes_with_its_caller(lsearch, site, shop):
    click = lsearch.start("click", "#order")
    approval = waiting(lsearch)
    click.process.kill()
    until(lambda: not lsearch("approvals", "list")["approvals"])
    assert lsearch.fails("approvals", "allow", approval["id"])["code"] == "approval_not_found"
    assert site.seen("/order") == []


def test_a_standing_approval_covers_one_kind_site_and_session(lsearch, site, shop):
    first = lsearch.start("click", "#like")
    lsearch("approvals", "allow", waiting(lsearch)["id"], "--remember")
    first.result()
    lsearch("click", "#like")
    site.wait_for("/like", 2)

    def is_asked(*args):
        return lsearch.fails(*args, "--approval-timeout", 1)["code"] == "action_approval_timeout"

    assert is_asked("click", "#order")
    for around_it in ("form[action]", "[for=other] b", "iframe"):
        assert is_asked("click", around_it)
    assert is_asked("hover", "#like")
    for session, url in (("b", site.url()), ("default", site.other())):
        lsearch("open", url, "--session", session)
        assert is_asked("click", "#like", "--session", session)
    lsearch("open", site.url())
    (standing,) = lsearch("approvals", "list")["standing"]
    lsearch("approvals", "revoke", standing["id"])
    assert is_asked("click", "#like")
    assert len(site.seen("/like")) == 2


def test_tightening_wins_over_an_approval_that_was_waiting(lsearch, site, shop):
    click = lsearch.start("click", "#order")
    approval = waiting(lsearch)
    lsearch("policy", "mode", "read-only")
    lsearch("approvals", "allow", approval["id"])
    assert click.error()["code"] == "read_only"
    assert site.seen("/order") == []


def test_the_persons_tab_is_asked_for_once(lsearch, shop, personal_tab):
    read = lsearch.start("read", "--target", personal_tab)
    approval = waiting(lsearch)
    assert approval["summary"].startswith('use your tab "Diary"')
    lsearch("approvals", "allow", approval["id"])
    assert read.result()["page"]["title"] == "Diary"
    lsearch("snapshot", "--target", personal_tab)


def card_for(lsearch, *args):
    running = lsearch.start(*args)
    card = waiting(lsearch)
    lsearch("approvals", "deny", card["id"])
    running.error()
    return card


def test_a_card_hides_a_requests_credentials_and_nothing_of_a_script(lsearch, site, shop):
    script = "1\ncookie: fetch('/like')"
    assert card_for(lsearch, "eval", script)["value"] == script
    for body in ("to=ada&password=MARK", '{"to": "ada", "password": "MARK"}'):
        flags = ("--method", "POST", "--header", "X-Api-Key: MARK", "--body", body)
        card = card_for(lsearch, "request", site.url(), *flags)
        assert ("ada" in card["value"], "MARK" in str(card)) == (True, False)


def test_nothing_is_asked_about_a_field_behind_a_dialog(lsearch, site):
    lsearch("open", site.page(SHOP + "<script>alert('Hi')</script>"))
    lsearch("policy", "mode", "ask")
    error = lsearch.fails("fill", "[name=pw]", "MARK", "--approval-timeout", 1)
    assert error["code"] == "dialog_open"


def test_closing_asks_once_and_closes_the_tab_that_was_shown(lsearch, site, personal_tab):
    other = lsearch("tabs", "new")["tab"]["targetId"]
    lsearch("tabs", "use", personal_tab)
    lsearch("policy", "mode", "ask")
    closing = lsearch.start("tabs", "close")
    card = waiting(lsearch)
    lsearch("tabs", "use", other)
    lsearch("approvals", "allow", card["id"])
    closing.result()
    left = {tab["targetId"] for tab in lsearch("tabs", "list")["tabs"]}
    assert left & {other, personal_tab} == {other}


def test_a_tab_is_handed_over_only_as_it_was_shown_and_as_the_policy_now_is(
    lsearch, site, shop, personal_tab
):
    with Supervisor(lsearch) as workbench:
        for change, code in (
            (("open", {"url": site.url("/order")}, {"target": personal_tab}), "approval_stale"),
            (("policy tabs", {"which": "own"}), "tab_not_allowed"),
        ):
            read = lsearch.start("read", "--target", personal_tab)
            card = waiting(lsearch)
            workbench.call(*change)
            workbench.call("approvals allow", {"id": card["id"]})
            assert read.error()["code"] == code
    assert lsearch.fails("tabs", "close", personal_tab)["code"] == "tab_not_allowed"


def test_an_upload_sends_what_the_file_held_when_it_was_asked(lsearch, site):
    sender = "<input type=file onchange=\"fetch('/got', {method: 'POST', body: files[0]})\">"
    lsearch("open", site.page(sender))
    lsearch("policy", "mode", "ask")
    (lsearch.cwd / "note.txt").write_text("shown")
    upload = lsearch.start("upload", "input", "note.txt")
    card = waiting(lsearch)
    (lsearch.cwd / "note.txt").write_text("swapped")
    lsearch("approvals", "allow", card["id"])
    upload.result()
    assert site.wait_for("/got")[0].body == b"shown"

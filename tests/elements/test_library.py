"""What the gate, screenshots and secrets rely on, called directly on a real page."""

from functools import partial

import pytest

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.sites import Site, SiteRules
from lsearch_tui.browser.page import Box
from lsearch_tui.page import keyboard, pointer
from lsearch_tui.page.describing import describe
from lsearch_tui.page.gestures import perform
from lsearch_tui.page.points import PointTarget
from lsearch_tui.page.refs import Refs
from lsearch_tui.page.snapshot import take_snapshot
from lsearch_tui.page.targets import ElementTarget, locate
from tests.support.driving import soon


def refs_of(page, book, **options):
    return [each["ref"] for each in take_snapshot(page, book, soon(), **options).elements]


def code_of(work):
    with pytest.raises(LsearchError) as caught:
        work()
    return caught.value.code


def test_words_never_settle_for_something_else(page, site):
    url = site.page("""<button>Unfollow</button><p>Press Publish to go on</p><table>
      <tr><td>Bo Lind<i hidden>Di Eng</i><td><button>Delete</button><tr><td>Cy Dahl</table>
      <div><div>Ed Fox <button>Invite</button></div><div>Flo Gray</div></div>""")
    page.navigate(url, soon())
    for words in (
        *('"Follow"', '"Publish"', 'link "Delete"', '"Invite" in "Flo Gray"'),
        *('"Delete" in "Cy Dahl"', '"Delete" in "Di Eng"'),
    ):
        target = ElementTarget(page, Refs(), words)
        assert code_of(partial(target.find, soon())) == "element_not_found", words


def test_a_fingerprint_follows_what_would_be_sent(page, site):
    url = site.page("""<form action=/pay><input id=to value=Ann><input id=pin type=password>
      <p>Total <b>$10</b>, <span>5 s</span> left <button id=pay>Pay</button></form>""")
    page.navigate(url, soon())
    book = Refs()

    def after(script):
        page.evaluate(script, soon())
        return describe(ElementTarget(page, book, "#pay"), soon()).fingerprint

    seen = [after("0")]
    assert after("document.querySelector('span').textContent = '4 s'") == seen[0]
    for change in (
        "to.value = 'Bo'",
        "pin.value = 'x'",
        "pay.form.action = '/other'",
        "pay.textContent = 'Donate'",
        "document.querySelector('b').textContent = '$900'",
        "pay.replaceWith(pay.cloneNode(true))",
    ):
        seen.append(after(change))
    assert len(set(seen)) == len(seen)
    page.evaluate("pin.focus()", soon())
    focused = describe(ElementTarget(page, book, None), soon())
    assert focused.is_password and focused.takes_text and focused.submits


def test_describe_scrolls_to_an_element_in_a_frame_only_when_asked(page, site):
    site.page("<button style='margin-top:900px'>Far</button>", "/inner")
    frame = f"<iframe src={site.other('/inner')} style='margin:2000px 0 0 300px'></iframe>"
    page.navigate(site.page(frame), soon())
    book = Refs()
    (far,) = take_snapshot(page, book, soon()).elements
    ref, box = far["ref"], Box(**far["bounds"])
    described = describe(ElementTarget(page, book, ref), soon())
    assert described.origin == site.other("") and described.box.y == pytest.approx(box.y, abs=1)
    assert box.y > 2900 and page.evaluate("scrollY", soon()) == 0
    shown = describe(ElementTarget(page, book, ref), soon(), scroll=True).box
    assert 0 < shown.y < page.evaluate("innerHeight", soon()) and shown.x > 300


def test_one_sessions_snapshot_does_not_freshen_anothers_ref(page, site):
    page.navigate(site.page("<li><b>Ann</b><button>Pay</button><li>Bo<button>Pay</button>"), soon())
    ours, theirs = Refs(), Refs()
    assert refs_of(page, ours) == refs_of(page, theirs) == ["@e1", "@e2"]
    page.evaluate("document.querySelector('b').textContent = 'Cy'", soon())
    assert refs_of(page, theirs) == ["@e3", "@e2"]
    assert code_of(lambda: locate(page, ours, "@e1", soon())) == "stale_ref"
    assert locate(page, ours, "@e2", soon()).name == "Pay"


def test_selectors_are_unique(page, site):
    page.navigate(
        site.page("<p id=a><a href=#>1</a><p id=a><a href=#>2</a><input id='x y'>"), soon()
    )
    book = Refs()
    listed = take_snapshot(page, book, soon(), selectors=True).elements
    found = [locate(page, book, each["selector"], soon()).name for each in listed]
    assert found == ["1", "2", ""]


def test_a_secret_goes_only_to_its_origin_and_is_never_shown(page, site):
    site.page("<input id=theirs>", "/inner")
    page.navigate(site.page(f"<input id=ours><iframe src={site.other('/inner')}></iframe>"), soon())
    book, typed = Refs(), []
    entry = keyboard.EnterText("marker", origin=site.url(""), before_typing=lambda: typed.append(1))

    def fill(selector):
        return perform(ElementTarget(page, book, selector), entry, soon())[1]

    assert code_of(lambda: fill("#theirs")) == "secret_origin_mismatch" and not typed
    assert fill("#ours")["value"] == "<redacted>" and typed
    assert page.evaluate("ours.value", soon()) == "marker"
    values = [each["value"] for each in take_snapshot(page, book, soon()).elements]
    assert values == ["<redacted>", ""]


def test_a_frame_of_a_blocked_site_is_neither_read_nor_touched(page, site):
    site.page("<input id=theirs>", "/inner")
    page.navigate(site.page(f"<iframe src={site.other('/inner')}></iframe>"), soon())
    book, rules = Refs(), SiteRules(block=(Site.parse("localhost"),))
    (ref,) = refs_of(page, book)
    snapshot = take_snapshot(page, book, soon(), rules=rules)
    assert not snapshot.elements and "blocked" in snapshot.unread_frames[0]["reason"]
    assert code_of(lambda: ElementTarget(page, book, ref, rules).find(soon())) == "site_blocked"
    point = PointTarget(page, book, "iframe", rules, points=[(20, 20)], pictured=None)
    assert code_of(lambda: point.find(soon())) == "site_blocked"


def test_a_gesture_waits_for_the_browser_as_seldom_as_it_can(page, site, monkeypatch):
    page.navigate(site.page("<button>Go</button><input>"), soon())
    book, story = Refs(), []
    button, field = refs_of(page, book)

    def note(owner, method, letter):
        real = getattr(owner, method)
        monkeypatch.setattr(
            owner, method, lambda *a, **k: story.append(letter(*a)) or real(*a, **k)
        )

    def trips(target, gesture):
        story.clear()
        perform(ElementTarget(page, book, target), gesture, soon())
        return "".join(story).count("sw")

    note(page.tab.session, "send", lambda name: "s" * name.startswith(("Runtime.", "Input.")))
    note(page.tab, "wait", lambda *_: "w")
    # The first on a page takes more, as does one whose pointer is late on a busy machine.
    for target in (field, "input"):
        assert 3 in (trips(target, keyboard.EnterText("Ada")) for _ in range(10))
    for target in (button, "button"):
        assert 4 in (trips(target, pointer.Click()) for _ in range(10))

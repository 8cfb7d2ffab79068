import pytest

from lsearch_tui.base.sites import Site, SiteRules
from lsearch_tui.browser.cdp.frames import CdpFrame
from lsearch_tui.browser.page import File, Followed, Key, MouseClick
from tests.support.driving import TARGET, click, failure, soon
from tests.support.site import Reply, redirect
from tests.support.waiting import until

BLOB = (
    "const a = document.createElement('a'); a.download = 'made.txt';"
    "a.href = window.URL.createObjectURL(new Blob(['content']));"
    "a.click(); window.URL.revokeObjectURL(a.href)"
)


def test_a_click_reports_the_navigation_that_it_causes(show, site):
    site.page("", "/next")
    assert click(show(f"<p {TARGET}>Nothing</p>")) == Followed()
    for attributes in (
        "href=/next",
        "onclick=\"setTimeout(() => location = '/next')\"",
        "onclick=\"history.pushState(null, '', '/next')\"",
    ):
        assert click(show(f"<a {TARGET} {attributes}>Go</a>")).navigated_to == site.url("/next")
    broken = click(show(f"<a {TARGET} href=http://nowhere.invalid/>Go</a>"))
    assert broken.navigation_error.details["netError"] == "net::ERR_NAME_NOT_RESOLVED"


def test_a_new_tab_is_reported_and_loads(show, site):
    site.page("", "/next")
    page = show(f"<a {TARGET} href=/next target=_blank>Go</a>")
    for count, button in enumerate(("left", "middle"), 1):
        assert [tab.url for tab in click(page, button=button).new_tabs] == [site.url("/next")]
        site.wait_for("/next", count)


def test_a_popups_dialog_can_be_answered(browser, show, site):
    asking = site.page("<script>opener.answer = confirm('Share?')</script>", "/popup")
    page = show(f"<a {TARGET} onclick=\"window.open('{asking}')\">Go</a>")
    page.restrict(SiteRules(block=(Site.parse("localhost"),)), soon())  # It then waits for us.
    popup = browser.page(click(page).new_tabs[0].id, soon())
    assert until(lambda: popup.dialog).message == "Share?"
    popup.answer_dialog(True, None, soon())
    assert page.evaluate("answer", soon()) is True


def test_a_popup_leaves_the_persons_tab_in_front(browser, show, site):
    theirs = browser.new_tab(soon()).id
    browser.focus_tab(theirs, soon())
    browser.page(theirs, soon()).navigate(site.page("", "/theirs"), soon())
    assert click(show(f"<a {TARGET} onclick=\"window.open('/next')\">Go</a>")).new_tabs
    tabs = browser.connection.call("Target.getTargets", soon(), filter=[{"type": "tab"}])
    front = [it["url"] for it in tabs["targetInfos"] if it.get("embedderData", {}).get("tabActive")]
    assert site.url("/theirs") in front


def test_a_dialog_ends_the_click_and_waits_for_its_answer(show):
    page = show(f"<button {TARGET} onclick=\"answer = confirm('Delete it?')\">Delete</button>")
    assert click(page).dialog.message == "Delete it?"
    assert failure(page.evaluate, "1", soon()).code == "dialog_open"
    assert failure(page.main.run, "() => ''", "", soon()).code == "dialog_open"
    page.answer_dialog(False, None, soon())
    assert page.evaluate("answer", soon()) is False


def test_keys_and_chords_are_trusted_input(show):
    page = show(f"<input {TARGET} value=old oninput='trusted = event.isTrusted'>")
    click(page)
    page.press(Key("a", "KeyA", 65, "a"), soon(), ["Control"])
    page.insert_text("né", soon())
    page.press(Key("w", "KeyW", 87, "w"), soon())
    assert page.evaluate("[document.activeElement.value, trusted]", soon()) == ["néw", True]


def test_dragging_serves_both_kinds_of_page(show):
    page = show(
        f"""<div {TARGET} draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">
        </div><div {TARGET} ondragover="event.preventDefault()"
        ondrop="got = event.dataTransfer.getData('text')"></div>
        <div {TARGET} onpointerdown="moves = 0" onpointermove="window.moves += event.buttons"
        onpointerup="got = [moves > 2, event.x]"></div>"""
    )
    with page.awake(soon()):
        page.drag([(20, 20), (30, 80)], soon())
        assert page.evaluate("got", soon()) == "card"
        page.drag([(20, 130), (150, 130)], soon())
        assert page.evaluate("got", soon()) == [True, 150]


@pytest.mark.parametrize("shared_disk", [True, False])
def test_files_reach_an_input_that_only_a_script_has(show, monkeypatch, shared_disk):
    if not shared_disk:
        monkeypatch.setattr(CdpFrame, "_shared_copies", lambda *_: [])
    page = show(
        f"""<button {TARGET} onclick="input.click()">Attach</button><script>
        input = Object.assign(document.createElement('input'), {{type: 'file', multiple: true}});
        input.onchange = (event) => trusted = event.isTrusted</script>"""
    )
    click(page).file_chooser.set_files([File("a b.txt", b"one"), File("a b.txt", b"")], soon())
    read = "Promise.all([...input.files].map(async (it) => [it.name, it.type, await it.text()]))"
    assert page.evaluate(read, soon()) == [
        ["a b.txt", "text/plain", "one"],
        ["a b.txt", "text/plain", ""],
    ]
    assert page.evaluate("trusted", soon()) is shared_disk


def download(page):
    with page.awake(soon()), page.watch(keep_download=True) as watch:
        page.click(MouseClick((20, 20)), soon())
        return watch.download(soon())


def test_downloads_of_every_kind_bypass_the_persons_folder(show, site, saved_files):
    named = {"Content-Disposition": "attachment; filename=a.zip; filename*=UTF-8''..%2F%C3%A4.zip"}
    site.serve("/file", Reply("content", type="application/zip", headers=named))
    site.serve("/text", Reply("content", type="text/plain"))
    site.serve("/moved", redirect(site.other("/file")))
    before = set(saved_files.iterdir())
    for attributes, name in {
        "href=/moved": "_ä.zip",
        "href=/file target=_blank": "_ä.zip",
        "href=/text download=notes.txt": "notes.txt",
        "href=data:,content download=data.txt": "data.txt",
        f'onclick="{BLOB}"': "made.txt",
    }.items():
        file = download(show(f"<a {TARGET} {attributes}>Save</a>"))
        assert (file.name, file.data) == (name, b"content")
    assert (len(site.seen("/file")), len(site.seen("/text"))) == (2, 1)
    assert set(saved_files.iterdir()) == before


def test_an_agents_tab_saves_no_file(page, browser, show, site, saved_files):
    site.serve("/file", Reply("PK", type="application/zip"))
    page.restrict(SiteRules(), soon())
    before, tabs = set(saved_files.iterdir()), len(browser.tabs(soon()))
    for attributes, how, name in (
        ("href=/file", {}, "file.zip"),
        ("href=/file", {"button": "middle"}, "file.zip"),
        ("href=/file target=_blank", {}, "file.zip"),
        ("href=/file target=inner", {}, "file.zip"),
        ("href=/file download=mine", {}, "mine.zip"),
        ("href=/file download=again", {}, "again.zip"),
        ("href=data:text/csv,1 download", {}, "download.csv"),
        (f'onclick="{BLOB}"', {}, "made.txt"),
    ):
        show(f"<a {TARGET} {attributes}>Save</a><iframe name=inner></iframe>")
        page.main.call("delivery.extent", deadline=soon())  # as finding the link would
        followed = click(page, **how)
        assert (followed.download.name, followed.download_saved) == (name, False), attributes
        assert not followed.new_tabs
    # With no command running, and past lsearch's own way of running a script.
    with page.tab.subscribed({"fileRefused": lambda _, paused: late.append(paused)}):
        late = []
        page.tab.session.send("Runtime.evaluate", expression="location = '/file'")
        until(lambda: late)
    until(lambda: len(browser.tabs(soon())) == tabs)
    assert set(saved_files.iterdir()) == before


def test_a_download_that_fails_or_breaks_off_is_no_success(show, site):
    short = {"Content-Length": 100, "Connection": "close"}
    site.serve("/short", Reply("part", type="application/zip", headers=short))
    for path in ("/missing", "/short"):
        page = show(f"<a {TARGET} href={path} download>Save</a>")
        assert failure(download, page).code == "download_failed"


def test_the_persons_download_goes_on_during_ours(connect, show, site, saved_files):
    site.serve("/theirs.zip", Reply("theirs", type="application/zip"))
    theirs = connect().new_tab(soon())
    theirs.navigate(site.page(f"<a {TARGET} href=/theirs.zip>Save</a>", "/theirs"), soon())
    assert not click(theirs).download_saved  # After an agent's click, the tab is theirs again.
    with show("").watch(keep_download=True):
        theirs.click(MouseClick((20, 20)), soon())
        assert until(lambda: list(saved_files.glob("theirs.zip")))[0].read_text() == "theirs"

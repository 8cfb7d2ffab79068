import pytest

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser import navigation
from tests.support.driving import TARGET, click, failure, soon
from tests.support.site import Reply, redirect
from tests.support.waiting import until


def title(page):
    return page.evaluate("document.title", soon())


def test_it_reports_where_and_how_a_load_ended(page, site):
    site.serve("/old", redirect(site.other("/gone")))
    loaded = page.navigate(site.url("/old"), soon())
    assert (loaded.url, loaded.status) == (site.other("/gone"), 404)
    assert page.navigate(site.serve("/empty", Reply(status=500)), soon()).status == 500

    site.page("", "/end", "End")
    loaded = page.navigate(site.page("<script>location = '/end'</script>"), soon())
    assert loaded.url == site.url("/end")
    assert page.navigate(site.url("/end#part"), soon()).url == site.url("/end#part")

    error = failure(page.navigate, "http://nowhere.invalid/", soon())
    assert error.details == {"netError": "net::ERR_NAME_NOT_RESOLVED"}
    assert failure(page.navigate, site.serve("/none", Reply(status=204)), soon()).code == (
        "protocol_error"
    )


def test_a_file_is_neither_shown_nor_saved(show, site, saved_files):
    page, before = show("here"), set(saved_files.iterdir())
    attached = {"Content-Disposition": "attachment"}
    for reply in (
        Reply("a,b", type="text/csv"),
        Reply("<p>", headers=attached),
        Reply(b"\0\1\2", type="text/plain"),
    ):
        assert page.navigate(site.serve("/file", reply), soon()).is_download
    assert page.url == site.url("/")
    assert set(saved_files.iterdir()) == before
    assert not page.navigate(
        site.serve("/text", Reply("Zoë", type="text/plain")), soon()
    ).is_download


def test_a_page_that_keeps_rewriting_its_address_is_still_left(show, site):
    page = show(
        "<script>setInterval(() => history.replaceState(0, '', '?' + Date.now()), 60)</script>"
    )
    assert page.navigate(site.page("", "/next"), soon()).url == site.url("/next")


def test_where_the_old_page_leads_is_not_taken_for_the_page_asked_for(show, site):
    site.page("", "/rival")
    wanted = site.page("", "/wanted")
    for _ in range(3):  # Chrome lets the old page win most times.
        page = show(
            "<script>addEventListener('beforeunload',"
            " () => setInterval(() => location = '/rival', 3), {once: true})</script>"
        )
        try:
            outcome = page.navigate(wanted, soon()).url
        except LsearchError as error:
            outcome = error.hint
        assert outcome in (wanted, "Try again, or use a new tab.")


def test_a_meta_refresh_is_followed(page, site):
    hop = site.page("<meta http-equiv=refresh content='0;/gone'>", "/hop")
    for _ in range(5):  # It is announced just after the load event.
        loaded = page.navigate(hop, soon())
        assert (loaded.url, loaded.status) == (site.url("/gone"), 404)


def test_history_keeps_the_frames_of_a_restored_page(page, site):
    kept = {"Cache-Control": "max-age=60"}
    site.serve("/inner", Reply("inner", headers=kept))
    frames = f"<iframe src=/inner></iframe><iframe src={site.other('/inner')}></iframe>"
    page.navigate(site.serve("/first", Reply(frames, headers=kept)), soon())
    page.navigate(site.page("", "/second"), soon())
    page.traverse(1, soon())
    assert page.url == site.url("/second")
    page.traverse(-1, soon())
    assert page.url == site.url("/first")
    addresses = {it.run("() => location.href", "", soon()) for it in page.frames(soon())}
    assert addresses == {site.url("/first"), site.url("/inner"), site.other("/inner")}


def test_reloading_never_sends_a_form_again(show, site):
    site.page("Ordered", "/order")
    page = show(f"<form method=post action=/order><button {TARGET}>Order</button></form>")
    page.reload(soon())
    click(page)
    assert failure(page.reload, soon()).code == "invalid_argument"
    assert (len(site.seen("/")), len(site.seen("/order"))) == (2, 1)


def test_an_image_that_hangs_does_not_fail_the_page(page, site, monkeypatch):
    monkeypatch.setattr(navigation, "LOAD_GRACE", 0.1)
    assert page.navigate(site.page(f"<img src={site.hang('/slow')}>"), soon()).status == 200


def test_a_server_that_never_answers_leaves_the_tab_usable(show, site):
    page = show("")
    assert failure(page.navigate, site.hang("/never"), Deadline(0.5)).code == "timeout"
    assert title(page) == "Test"


def test_endless_redirects_end(page, site, monkeypatch):
    monkeypatch.setattr(navigation, "MAX_DOCUMENTS", 3)
    site.serve("/circle", redirect("/circle"))
    site.page("<script>location = '/script?' + Math.random()</script>", "/script")
    for path in ("/circle", "/script"):
        error = failure(page.navigate, site.url(path), soon())
        assert error.details == {"netError": "net::ERR_TOO_MANY_REDIRECTS"}
    page.navigate(site.page(""), soon())
    assert title(page) == "Test"


@pytest.mark.parametrize(
    "trouble",
    [
        "setInterval(() => { for (;;); })",
        "for (;;) if (confirm('Sure?')) navigator.sendBeacon('/accepted')",
        "onbeforeunload = () => { for (;;); }",
    ],
)
def test_navigating_frees_a_page_that_will_not_stop(show, site, trouble):
    page = show("")
    page.tab.session.send("Runtime.evaluate", expression=trouble)
    page.tab.wait_briefly(lambda: page.dialog, Deadline(0.3))
    page.navigate(site.page("<script>document.title = 'Ran'</script>", "/next"), soon())
    assert title(page) == "Ran"
    assert not site.seen("/accepted")


def test_a_crash_costs_only_that_tab(browser, show, site):
    page, other = show(""), browser.new_tab(soon())
    page.tab.session.send("Page.crash")
    assert failure(page.evaluate, "new Promise(() => {})", soon()).code == "page_crashed"
    assert other.evaluate("1", soon()) == 1
    page.navigate(site.url("/"), soon())
    assert page.main.run("() => document.title", "", soon()) == "Test"


def test_leaving_is_the_callers_choice_when_the_page_asks(show, site):
    page = show("<script>onbeforeunload = (event) => event.preventDefault()</script>")
    click(page)
    away = site.page("", "/away", "Away")
    assert failure(page.navigate, away, soon()).details["dialog"]["type"] == "beforeunload"
    page.answer_dialog(False, None, soon())
    assert (title(page), site.seen("/away")) == ("Test", [])

    failure(page.navigate, away, soon())
    with page.watch() as watch:
        page.answer_dialog(True, None, soon())
        assert watch.settle(soon()).navigated_to == away


def test_a_dialog_while_loading_is_left_for_the_caller(page, site):
    page.navigate(site.page("<script>document.title = prompt('Name?', 'Ada')</script>"), soon())
    assert (page.dialog.type, page.dialog.message) == ("prompt", "Name?")
    page.answer_dialog(True, None, soon())
    assert title(page) == "Ada"
    assert failure(page.answer_dialog, True, None, soon()).code == "no_dialog"


def test_a_long_poll_is_waited_for_once_until_it_is_seen_to_be_answered(page, site):
    url = site.page("<script>asked = fetch('/feed?since=' + Date.now()).then(Boolean)</script>")

    def is_waited_for(seconds):
        page.navigate(url, soon())
        until(page.has_unanswered_request)
        return page.wait_for_requests(Deadline(seconds))

    site.hang("/feed")
    assert is_waited_for(2.1)
    assert not is_waited_for(2.1)
    site.serve("/feed", "[]")
    page.navigate(url, soon())
    page.evaluate("asked", soon())
    site.hang("/feed")
    assert is_waited_for(0)


def test_the_polls_of_pages_that_were_left_do_not_stall_their_site(page, site):
    site.hang("/poll")
    for number in range(1, 9):
        page.navigate(
            site.page(f"<script>fetch('/poll?{number}')</script>", f"/{number}"), Deadline(20)
        )
        site.wait_for("/poll", number, timeout=10)

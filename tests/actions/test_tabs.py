from tests.support.site import redirect
from tests.support.supervisor import Supervisor
from tests.support.waiting import until


def ids(lsearch, *flags):
    return [tab["targetId"] for tab in lsearch("tabs", "list", *flags)["tabs"]]


def test_new_use_and_close(lsearch, site):
    work = lsearch("open", site.page("one", "/one"))["targetId"]
    tab = lsearch("tabs", "new", site.page("two", "/two", "Two"))["tab"]
    assert (tab["title"], tab["url"]) == ("Two", site.url("/two"))
    assert lsearch("tabs", "list")["current"] == work
    lsearch("tabs", "use", tab["targetId"])
    assert lsearch("eval", "document.title")["value"] == "Two"
    lsearch("tabs", "close")
    assert tab["targetId"] not in ids(lsearch)
    assert lsearch.fails("tabs", "close", tab["targetId"])["code"] == "target_not_found"


def test_a_lost_work_tab_is_never_replaced_by_a_neighbour(lsearch, site, personal_tab):
    tabs = {
        name: lsearch("open", site.page(name, f"/{name}"), "--session", name)["targetId"]
        for name in "ab"
    }
    lsearch("tabs", "close", tabs["a"], "--session", "b")
    assert lsearch.fails("eval", "location.href", "--session", "a")["code"] == "target_not_found"
    assert lsearch("eval", "location.pathname", env={"LOCAL_SEARCH_SESSION": "b"})["value"] == "/b"


def test_own_hides_the_persons_tabs_until_one_is_granted(lsearch, personal_tab):
    lsearch("policy", "tabs", "own")
    assert personal_tab not in ids(lsearch)
    assert lsearch("tabs", "list")["hiddenTabs"] >= 1
    for args in (("read", "--target"), ("tabs", "use"), ("tabs", "close"), ("tabs", "focus")):
        assert lsearch.fails(*args, personal_tab)["code"] == "tab_not_allowed"
    lsearch("tabs", "grant", personal_tab)
    lsearch("tabs", "use", personal_tab)
    assert lsearch("read")["page"]["title"] == "Diary"
    lsearch("tabs", "revoke", personal_tab)
    assert lsearch.fails("read")["code"] == "tab_not_allowed"


def test_a_tab_on_a_blocked_site_cannot_be_read_but_can_be_left(lsearch, site, personal_tab):
    lsearch("open", site.page("private"))
    lsearch("policy", "block", "127.0.0.1")
    for args in (
        ["read"],
        ["snapshot"],
        ["html"],
        ["eval", "1"],
        ["read", "--target", personal_tab],
    ):
        assert lsearch.fails(*args)["code"] == "site_blocked"
    assert personal_tab not in ids(lsearch)
    lsearch("open", site.other())


def test_the_persons_tab_is_not_intercepted_but_a_blocked_page_is_withheld(
    lsearch, site, personal_tab
):
    site.page("secret", "/blocked")
    lsearch("policy", "block", "localhost")
    away = site.serve("/away", redirect(site.other("/blocked")))
    assert lsearch.fails("read", away, "--target", personal_tab)["code"] == "site_blocked"


def test_an_isolated_session_shares_nothing_and_goes_with_its_tabs(lsearch, site):
    lsearch("cookies", "set", "login", "mine", "--url", site.url())
    shared_tab = lsearch("open", site.page("hello"))["targetId"]
    lsearch("sessions", "new", "guest", "--isolated")
    guest_tab = lsearch("open", site.url(), "--session", "guest")["targetId"]
    assert ["login=mine" in r.headers.get("cookie", "") for r in site.seen("/")] == [True, False]
    assert ids(lsearch, "--session", "guest") == [guest_tab]
    assert (
        lsearch.fails("read", "--session", "guest", "--target", shared_tab)["code"]
        == "target_not_found"
    )
    assert lsearch.fails("read", "--target", guest_tab)["code"] == "target_not_found"
    assert lsearch("sessions", "close", "guest")["closedTabs"] == 1
    assert lsearch.fails("sessions", "close", "guest")["code"] == "session_not_found"
    lsearch("cookies", "delete", "login", "--url", site.url())


def test_cookie_values_are_redacted_unless_asked_for(lsearch, site):
    url = site.other()
    lsearch("cookies", "set", "crumb", "tasty-value", "--url", url)

    def values(*flags):
        listed = lsearch("cookies", "list", "--url", url, *flags)["cookies"]["cookies"]
        return [cookie["value"] for cookie in listed if cookie["name"] == "crumb"]

    assert (values(), values("--show-values")) == (["<redacted>"], ["tasty-value"])
    deleting = ("cookies", "delete", "crumb", "--url", url)
    assert [lsearch(*deleting)["deleted"] for _ in range(2)] == [1, 0]
    assert values() == []


def test_watching_shows_an_agents_work_and_moves_nothing(lsearch, site):
    with Supervisor(lsearch) as workbench:
        tab = lsearch("open", site.page("<button>Go</button>"))["targetId"]
        snapshot = lsearch("snapshot")
        workbench.wait_for(lambda: any(e.get("result") == snapshot for e in workbench.events))
        pictures = []
        view = workbench.view(tab, pictures.append, print)
        until(lambda: pictures)
        view.close()
        assert pictures[0].startswith(b"\xff\xd8")
        assert workbench.call("open", {"url": site.other()})["targetId"] != tab
        assert lsearch("snapshot") == snapshot


def test_an_empty_name_never_means_the_usual_one(lsearch):
    for line in ("tabs close", "connect", "reload --target", "reload --session", "reload --cdp"):
        assert lsearch.fails(*line.split(), "")["code"] == "usage_error"

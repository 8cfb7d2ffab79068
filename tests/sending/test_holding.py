"""What is allowed arrives once, what is not never does, and nothing else is a question."""

import contextlib
import threading

from lsearch_tui.browser.driver import Listener
from lsearch_tui.browser.drivers import driver_for
from tests.support.driving import click, soon
from tests.support.site import Reply, redirect
from tests.support.supervisor import Answering
from tests.support.waiting import until

KIT = """<script>const post = (path, data, more) => fetch(path, {method: "POST", ...more,
  headers: {"Content-Type": "application/json"}, body: JSON.stringify(data)})</script>"""
CHECKOUT = """<form method=post action=/order><p>Kettle £24.00
<dl><dt>Subtotal<dd>£24.00<dt>Total<dd>£27.50</dl>
<label>Deliver to <input id=street name=a1></label><label>Card code <input id=cvv name=x9></label>
<label>Post <select name=p><option value=2>Express</select></label>
<input type=hidden name=csrf value=t-5550123><input type=hidden name=amount value=2750>
<button id=pay>Place order</button></form>"""


def button(name, handler):
    return f'<button id={name} onclick="{handler}">{name.title()}</button>'


def shown(card):
    return [(it["label"], it["value"]) for it in card["fields"]]


def test_an_order_of_ten_steps_takes_two_cards_that_say_what_is_sent(lsearch, person, site):
    track = KIT + "<script>post('/seen', {page: location.pathname, at: Date.now()})</script>"
    add = button(
        "add", "post('/cart', {item: 'kettle', qty: +n.value}).then(() => location = '/cart')"
    )
    site.page(f"{track}<input id=n value=1>{add}", "/kettle")
    site.page(f"{track}<a href=/kettle>Kettle</a>", "/found")
    site.page(f"{track}<a href=/checkout>Check out</a>", "/cart")
    site.page(track + CHECKOUT, "/checkout")
    site.serve("/order", redirect("/thanks", 303))
    site.page(track, "/thanks")
    person.answer = "allow"
    lsearch("open", site.page(f"{track}<form action=/found><input name=q></form>"))
    site.wait_for("/seen")
    for step in (["fill", "input", "steel"], ["press", "Enter"], ["click", "a"], ["fill", "#n", 2]):
        lsearch(*step)
    assert lsearch("click", "#add")["result"]["navigation"]["url"] == site.url("/cart")
    lsearch("click", "a")
    lsearch("fill", "#street", "9 Mill Race")
    lsearch("fill", "#cvv", "4821")
    assert len(person.cards) == 1

    person.answer = "deny"
    error = lsearch.fails("click", "#pay")
    assert (error["code"], error["reason"], error["inputSent"]) == (
        "action_denied",
        "not that",
        True,
    )
    card = person.cards[-1]
    assert shown(card) == [
        *(("Deliver to", "9 Mill Race"), ("amount", "2750"), ("Post", "Express (2)")),
        *(("Card code", "<redacted>"), ("csrf", "<redacted>")),
    ]
    assert (card["request"], card["prices"], card["canStand"]) == (
        "POST /order",
        ["Total £27.50"],
        False,
    )
    assert "Place order" in card["element"]
    assert not site.seen("/order")

    person.answer = "allow"
    assert lsearch("click", "#pay")["result"]["navigation"]["url"] == site.url("/thanks")
    (order,) = site.seen("/order")
    assert order.body == b"a1=9+Mill+Race&x9=4821&p=2&csrf=t-5550123&amount=2750"
    assert order.headers["origin"] == site.url("")
    site.wait_for("/seen", 6)
    assert len(person.cards) == 3


def test_each_allowed_write_arrives_once_as_it_was_made(lsearch, person, site):
    cors = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "content-type"}
    site.serve("/api", Reply("done", headers=cors))
    site.page("<script>navigator.sendBeacon('/api', 'parting'); close()</script>", "/parting")
    site.serve("/moved", redirect("/api", 307))
    site.serve(
        "/w", Reply("fetch('/api', {method: 'POST', body: 'worker'})", type="text/javascript")
    )
    page = KIT + "<form method=post action=/api target=_blank enctype=multipart/form-data>"
    page += "<input type=file name=f id=file><button id=form>Attach</button></form>"
    sends = {
        "bytes": ("fetch('/api', {method: 'PUT', body: new Uint8Array([0, 255, 7])})", b"\0\xff\7"),
        "across": (
            f"post('{site.other('/api')}', 'é').then((it) => it.text()).then((it) => said = it)",
            '"é"'.encode(),
        ),
        "beacon": ("navigator.sendBeacon('/api', 'beacon')", b"beacon"),
        "moved": ("post('/moved', 1)", b"1"),
        "parting": ("window.open('/parting')", b"parting"),
        "worker": ("new Worker('/w')", b"worker"),
    }
    lsearch("open", site.page(page + "".join(button(name, it[0]) for name, it in sends.items())))
    person.answer = "allow"

    def bodies():
        return [it.body for it in site.seen("/api") if it.method != "OPTIONS"]

    for count, name in enumerate(sends, 1):
        lsearch("click", f"#{name}")
        until(lambda count=count: len(bodies()) == count)
    until(lambda: sum(it["session"] == "default" for it in lsearch("tabs", "list")["tabs"]) == 1)
    (lsearch.cwd / "tide.txt").write_text("high water")
    lsearch("upload", "#file", "tide.txt")
    assert lsearch("eval", "said")["value"] == "done"
    assert lsearch("click", "#form")["result"]["newTabs"]
    *plain, multipart = bodies()
    assert plain == [body for _, body in sends.values()]
    assert b"high water" in multipart
    assert shown(person.cards[-1]) == [("f", "the file tide.txt")]
    assert len(person.cards) == len(sends) + 3


def test_a_service_worker_changes_nothing_for_agents_or_the_person(lsearch, person, site):
    relay = (
        "onactivate = () => clients.claim(); onfetch = (it) => it.respondWith(fetch(it.request))"
    )
    site.serve("relay.example/sw", Reply(relay, type="text/javascript"))
    ready = "navigator.serviceWorker.oncontrollerchange = () => document.body.append('On')"
    register = f"<script>{ready}; navigator.serviceWorker.register('/sw')</script>"
    url = site.serve("relay.example/", f"<meta charset=utf-8>{CHECKOUT}{register}")
    lsearch("open", url)
    lsearch("wait", "--text", "On")
    lsearch("open", url, "--session", "another")  # The worker now serves two tabs.
    lsearch("fill", "#street", "9 Mill Race")
    assert lsearch.fails("click", "#pay")["code"] == "action_denied"
    mine = site.serve("relay.example/mine", f"{KIT}<script>post('/own', '9 Mill Race')</script>")
    person.call("open", {"url": mine})
    site.wait_for("/own")
    person.answer = "allow"
    assert lsearch("click", "#pay")["result"]["navigation"]["url"] == f"{url}order"
    assert (site.writes(), len(person.cards)) == (["/own", "/order"], 2)
    assert b"Mill" in site.seen("/order")[0].body


def test_each_write_of_one_click_has_its_own_fate(lsearch, person, site):
    twice = button("twice", "post('/add', 7); post('/add', 7)")
    pair = button("pair", "post('/address', 1); post('/buy', 1)")
    tracked = "<form method=post action=/order onsubmit=\"navigator.sendBeacon('/track')\">"
    lsearch("open", site.page(f"{KIT}{twice}{pair}{tracked}<button id=order>Order</button></form>"))
    person.answer = None

    def click(control, allowed):
        agent = lsearch.start("click", control)
        for card in person.wait_for(
            lambda: person.state["approvals"][1:] and person.state["approvals"]
        ):
            person.give(card, "allow" if card["request"] == f"POST {allowed}" else "deny")
        person.settled()
        return agent

    click("#twice", "/add").result()
    assert "this was sent: POST /address" in click("#pair", "/address").error()["message"]
    assert [it["url"] for it in click("#order", "/order").result()["notSent"]] == [
        site.url("/track")
    ]
    assert site.writes() == ["/add", "/add", "/address", "/order"]


def test_a_write_that_cannot_be_delivered_is_an_error(lsearch, person, site):
    site.serve("/dropped", lambda request: 1 / 0)
    strict = button("strict", "post('/api', 1, {redirect: 'error'})")
    lsearch("open", site.page(KIT + strict + button("lost", "post('/dropped', 1)")))
    person.answer = "allow"
    error = lsearch.fails("click", "#strict")
    assert (error["code"], site.writes()) == ("send_failed", [])
    lsearch("click", "#strict")
    assert (site.wait_for("/api")[0].body, len(person.cards)) == (b"1", 1)
    assert "may have arrived" in lsearch.fails("click", "#lost")["hint"]


def test_refusing_one_agents_request_does_not_stop_anothers(lsearch, person, site):
    person.answer, post = None, ("request", site.serve("/api", "Thanks"), "--method", "POST")
    allowed = lsearch.start(*post, "--body", "yes", "--session", "ada")
    card = person.card()
    lsearch("sessions", "pause", "ada")
    person.give(card, "allow")
    person.answer = "deny"
    assert lsearch.fails(*post, "--body", "no")["code"] == "action_denied"
    person.call("sessions resume", {"name": "ada"})
    assert allowed.result()["response"]["text"] == "Thanks"
    assert [it.body for it in site.seen("/api")] == [b"yes"]


def test_a_standing_approval_is_for_one_endpoint_and_never_a_form(lsearch, person, site):
    draft = "<form method=post action=/edit><input id=t name=t oninput=\"post('/edit', t.value)\">"
    late = "<form onsubmit=\"setTimeout(post, 300, '/edit', u.value); return false\">"
    draft = f"{late}<input id=u value=three><button id=late>Post</button></form>{draft}"
    commands = "".join(button(it, f"post('/api', {{action: '{it}'}})") for it in ("star", "pay"))
    lsearch("open", site.page(f"{KIT}{commands}{draft}<button id=publish>Publish</button></form>"))
    person.answer = "remember"
    for step in (
        ["fill", "#t", "one"],
        ["fill", "#t", "two"],
        ["click", "#star"],
        ["click", "#star"],
    ):
        lsearch(*step)
    host = f"127.0.0.1:{site.port}"
    assert [it["covers"] for it in person.cards] == [
        f"POST /edit and edits of what it makes on {host}",
        f"POST /api (action=star) on {host}",
    ]
    person.answer = "deny"
    for control in ("#publish", "#pay"):
        assert lsearch.fails("click", control)["code"] == "action_denied"
    lsearch.run("click", "#late")
    person.settled(5)
    assert site.writes() == ["/edit", "/edit", "/api", "/api"]


def test_a_standing_post_covers_edits_only_of_what_it_made(lsearch, person, site):
    site.serve("/drafts", Reply("{}", 201, headers={"Location": "/drafts/7"}))
    sends = {"make": "POST /drafts", "edit": "PATCH /drafts/7"}
    sends |= {"other": "PATCH /drafts/8", "drop": "DELETE /drafts/7"}
    fetch = "fetch('{1}', {{method: '{0}'}})"
    buttons = (button(name, fetch.format(*it.split())) for name, it in sends.items())
    lsearch("open", site.page("".join(buttons)))
    person.answer = "remember"
    made = lsearch("click", "#make")["result"]["sent"]
    assert made == [{"method": "POST", "url": site.url("/drafts"), "status": 201}]
    person.answer = "deny"
    lsearch("click", "#edit")
    for control in ("#other", "#drop"):
        assert lsearch.fails("click", control)["code"] == "action_denied"
    assert site.writes() == ["/drafts", "/drafts/7"]


def test_a_late_refusal_reaches_the_agent_once_and_covers_retries(lsearch, person, site):
    retry = (
        "const save = (n) => post('/save', {n}).catch(() => n ? save(n - 1) : fetch('/gave-up'));"
    )
    wait = button("send", "setTimeout(async () => { await fetch('/undo'); save(3) }, 50)")
    person.answer = None
    site.serve("/undo", lambda request: until(lambda: site.seen("/go")) and "")
    lsearch("open", site.page(f"{KIT}<script>{retry}</script>{wait}"))
    lsearch("click", "#send")
    lsearch("request", site.url("/go"))
    card = person.card()
    assert lsearch("snapshot")["notSent"][0]["code"] == "approval_pending"
    person.give(card, "deny")
    site.wait_for("/gave-up")
    (told,) = until(lambda: lsearch("snapshot").get("notSent"))
    assert (told["url"], told["message"]) == (site.url("/save"), "The person refused: not that")
    assert "notSent" not in lsearch("snapshot")
    assert (site.writes(), len(person.cards)) == ([], 1)


def test_what_a_page_does_by_itself_and_research_ask_nothing(lsearch, person, site):
    beat = "let n = 0; setInterval(() => post('/beat', {seq: n++, state: 'idle'}), 100)"
    more = button(
        "more",
        "post('/graphql', {query: 'query ($q: String) { find(q: $q) }', variables: {q: q.value}})",
    )
    lsearch(
        "open", site.page(f"{KIT}<script>{beat}</script><input id=q>{more}<a href=/next>Cancel</a>")
    )
    site.wait_for("/beat", 2)
    lsearch("fill", "#q", "lanterns")
    lsearch("click", "#more")
    site.wait_for("/graphql")
    site.wait_for("/beat", len(site.seen("/beat")) + 2)
    site.page(f"{KIT}<script>post('/suggestions', {{shelf: 'new'}})</script>", "/next")
    lsearch("click", "a")
    site.wait_for("/suggestions")

    link = "https://carrier.example/track/ZX48213377"
    mail = f"<a href=/logout>Log out</a><p>Visual Studio fails. <a href={link}>Track it</a>"
    public = "<header><a href=/login>Sign in</a></header><p>Visual Studio: error E-77120"
    public += "<iframe src=https://ads.example/optout?from=forum></iframe>"
    site.serve("post.example/", Reply(mail, headers={"Set-Cookie": "sid=1; HttpOnly"}))
    site.serve("forum.example/", Reply(public, headers={"Set-Cookie": "PHPSESSID=1; HttpOnly"}))
    for url in ("post.example", "forum.example", link, "docs.example/api/delete"):
        lsearch("read", url, "--full")
    lsearch("open", "https://news.example/?q=Visual+Studio+E-77120")
    assert person.cards == []


def test_an_allowed_write_whose_page_has_gone_is_told_as_not_sent(lsearch, person, site):
    person.answer, may_arrive = None, threading.Event()
    site.hang("/cue")
    following = site.serve("/next", lambda _: may_arrive.wait(30) and "<img src=/arrived>")
    lsearch("open", site.page(KIT + button("go", "fetch('/cue').then(() => post('/late', 1))")))
    lsearch("click", "#go")
    opening = lsearch.start("open", following)
    site.wait_for("/next")
    site.release()
    card = person.card()
    may_arrive.set()
    site.wait_for("/arrived")
    person.give(card, "allow")
    assert "was allowed, but did not leave" in opening.result()["notSent"][0]["message"]
    assert not site.seen("/late")


def test_a_response_is_private_if_a_login_came_or_went_with_it(lsearch, person, site):
    def is_asked_about(code):
        asked = len(person.cards)
        lsearch.run("open", f"https://news.example/?q={code}")
        return len(person.cards) > asked

    def requested(host, code, cookie=None):
        headers = {"Set-Cookie": cookie} if cookie else {}
        lsearch("request", site.serve(f"{host}/api", Reply(f"Door code {code}", headers=headers)))
        return code

    assert not is_asked_about(requested("weather.example", "1101-KV", "_ga=1"))
    assert is_asked_about(requested("bank.example", "2202-QX", "sid=1; HttpOnly"))
    person.call("cookies set", {"name": "sid", "value": "1", "url": "https://clinic.example"})
    assert is_asked_about(requested("clinic.example", "3303-ZP"))


def test_input_to_a_page_with_a_socket_is_asked_about_until_it_stands(lsearch, person, site):
    connect = f"line = new WebSocket('ws://127.0.0.1:{site.port}/socket')"
    late = button("join", f"{connect}; line.onopen = () => line.send('hello')")
    lsearch("open", site.page(f"{late}<input id=t>{button('say', 'line.send(t.value)')}"))
    person.answer = "allow"
    lsearch("click", "#join")
    site.wait_for("/frame")
    lsearch("fill", "#t", "ahoy")
    person.answer = "deny"
    assert lsearch.fails("click", "#say")["code"] == "action_denied"
    assert shown(person.cards[-1]) == [("t", "ahoy")]
    assert person.cards[-1]["covers"] == f"any input to 127.0.0.1:{site.port}"
    person.answer = "remember"
    lsearch("click", "#say")
    lsearch("type", "#t", "!")
    lsearch("click", "#say")
    assert [it.body for it in site.wait_for("/frame", 3)] == [b"hello", b"ahoy", b"ahoy!"]
    assert len(person.cards) == 4


def test_ask_takes_one_card_for_one_act_and_read_only_refuses(lsearch, person, site):
    person.call("policy mode", {"mode": "ask"})
    lsearch(
        "open", site.page(KIT + button("menu", "") + button("bin", "post('/bin', 7)") + CHECKOUT)
    )
    person.answer = "allow"
    lsearch("click", "#bin")
    assert (site.wait_for("/bin")[0].body, len(person.cards)) == (b"7", 1)
    person.answer = "remember"
    lsearch("click", "#menu")
    person.answer = "deny"
    assert lsearch.fails("click", "#bin")["code"] == "action_denied"
    assert lsearch.fails("click", "#pay")["code"] == "action_denied"
    assert [it["request"] for it in person.cards[2:]] == ["POST /bin", None]
    assert ("amount", "2750") in shown(person.cards[-1])

    lsearch("policy", "mode", "read-only")
    site.page(CHECKOUT + "<script>document.forms[0].submit()</script>", "/auto")
    for path in ("/auto", "/users/7/delete"):
        assert lsearch.fails("open", site.url(path))["code"] == "read_only"
    assert (site.writes(), site.seen("/users/7/delete")) == (["/bin"], [])


def test_the_persons_own_doings_are_never_held(lsearch, person, site, personal_tab, chrome):
    lsearch("open", site.page(KIT + button("send", "post('/send', 1)")))
    lsearch.fails("click", "#send")
    person.call("click", {"element": "#send"}, {"session": "default"})
    site.wait_for("/send")
    handoff = lsearch.start("handoff", "Send it yourself")
    tab = person.wait_for(lambda: person.state["handoffs"])[0]["targetId"]
    with by_hand(chrome, tab) as press:
        press((20, 18))
        site.wait_for("/send", 2)
    person.call("handoff done")
    handoff.result()
    assert len(person.cards) == 1

    assert lsearch.fails("click", "button", "--target", personal_tab)["code"] == "action_denied"
    assert "your own" in person.cards[-1]["reason"]
    assert not site.seen("/touched")


@contextlib.contextmanager
def by_hand(chrome, tab):
    """Real input that does not come through lsearch's helper."""
    driver = driver_for("chromium")
    browser = driver.connect(driver.locate(chrome.url, {}, soon()), Listener(), soon())
    try:
        yield lambda point: click(browser.page(tab, soon()), point)
    finally:
        browser.disconnect()


def test_a_task_bounds_its_session_whatever_the_mode(lsearch, site):
    site.serve("shop.example/", "<a id=out href=https://ads.example/x>Offer</a>")
    site.serve("shop.example/out", redirect("https://ads.example/x"))
    site.serve("/x", "<p>Offers")
    with Answering(lsearch, "allow") as person:
        lsearch("task", "start", "Order a kettle", "--site", "shop.example")
        lsearch("open", "shop.example")
        person.answer = "deny"
        steps = (["open", "ads.example/x"], ["click", "#out"], ["open", "shop.example/out"])
        for step in (*steps, ["request", "shop.example/out"], ["task", "end"]):
            assert lsearch.fails(*step)["code"] == "action_denied", step
        lsearch("sessions", "close", "default")
        assert lsearch.fails("read", "ads.example/x")["code"] == "action_denied"
        assert {it["task"] for it in person.cards[1:]} == {"Order a kettle"}
        assert not site.seen("/x")
        lsearch("open", "ads.example/x", "--session", "another")
        person.answer, asked = "allow", len(person.cards)
        lsearch("open", "ads.example/x")
        lsearch("reload")
        assert len(person.cards) == asked + 1
    assert lsearch("task", "end")["task"] is None

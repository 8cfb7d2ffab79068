"""The person's own work, by keystrokes."""

import threading

from tests.support.site import Reply
from tests.tui.person import workbench

MANUAL = (
    "<main><h1>Manual</h1><p>See <a href=/shop>the shop</a> first."
    "<pre>def brew():\n    steep()</pre><table><tr><th>Leaf<th>Minutes<tr><td>Sencha<td>2</table>"
    + "".join(f"<h2>Part {n}</h2><p>{'Plain words about water. ' * 30}" for n in range(30))
    + "<h2>Kettles</h2><p>Descale the kettle monthly.</main>"
)


async def test_search_read_snapshot_fill_and_click(lsearch, site, shop, engines):
    engines(one=[("Tea shop", shop), ("Tea facts", site.url("/facts"))], two=[("Tea shop", shop)])
    async with workbench(lsearch) as person:
        await person.enter("tea")
        await person.sees("✓ one 2", "✓ two 1", "2 results")
        await person.press("enter")
        await person.sees("Leaves from every hill", "tokens")
        await person.press("6")
        await person.sees("6 elements")
        await person.press("enter", *"Ada", "enter", "down", "enter")  # before the first is filled
        assert person.bench.focused.password
        await person.type("hunter-two")
        assert "hunter" not in person.screen()
        await person.press("enter")
        await person.sees("Name = Ada", "Password = <redacted>")
        await person.press("down", "enter")
        await person.answer("senc")
        await person.sees("Tea = Sencha")
        await person.press("down", "enter")
        await person.sees("  checked")
        await person.press("f")
        await person.answer("place")
        await person.press("enter")
        await person.sees("More tea", 'click button "Place order"')
        assert "hunter" not in person.screen()
    assert site.seen("/order")[0].body == b"name=Ada&word=hunter-two&tea=Sencha&gift=on"


async def test_results_show_as_engines_answer_and_a_blocked_one_is_offered(lsearch, site, engines):
    slow, solved = threading.Event(), threading.Event()
    hit = "<li><a href=https://{0}.example/><h3>Tea by {0}</h3></a>"
    engines(
        quick=[("Tea at once", "https://once.example/")],
        slow=lambda _: slow.wait(60) and hit.format("snail"),
        wall=lambda _: hit.format("gate") if solved.is_set() else Reply("<h1>Slow down</h1>", 429),
    )
    async with workbench(lsearch) as person:
        await person.enter("tea")
        await person.sees("Tea at once", "◌ slow", "⊘ wall")
        slow.set()
        await person.sees("Tea by snail", "2 results")
        await person.press("v")
        await person.until(
            lambda: any("at once" in row and "snail" in row for row in person.screen().split("\n"))
        )
        await person.press("b")
        await person.sees("Then search again?")
        solved.set()
        await person.press("y")
        await person.sees("Tea by gate", "3 results ·")
        await person.press("f")
        await person.answer("once.example")
        await person.sees("site: once.example", "quick ignores site")
        await person.press("h")
        await person.sees("Earlier searches", "tea")


async def test_a_page_has_an_outline_find_focus_and_links(lsearch, site, shop):
    async with workbench(lsearch) as person:
        await person.enter(site.page(MANUAL, "/manual", "Manual"))
        await person.sees("     steep()", "Sencha │ 2")
        await person.press("o")
        await person.answer("part 17")
        await person.sees("Part 17", "Part 18")
        await person.press("f")
        await person.answer("descale")
        await person.sees("Descale the kettle", "match 1 of 1")
        await person.press("home", "right", "enter")
        await person.sees("Leaves from every hill")
        await person.press("backspace")
        await person.click("the shop")
        await person.sees("Leaves from every hill")
        await person.press("backspace")
        await person.sees("steep()")
        await person.press("s")
        await person.answer("descale kettle")
        await person.sees("focus: descale kettle", "Descale the kettle", "left out")


async def test_a_dialog_is_shown_and_never_accepted_unasked(lsearch, site, shop):
    async with workbench(lsearch) as person:
        await person.enter(shop)
        await person.sees("Leaves from")
        await person.press("6")
        await person.sees("6 elements")
        await person.press("end", "enter")
        await person.sees("confirm: Empty the basket?")
        await person.until(lambda: not person.panes.elements.busy)
        assert not site.seen("/emptied")
        await person.press("A")
        await person.no_longer_sees("confirm: Empty the basket?")
        site.wait_for("/emptied")


async def test_a_cookie_is_shown_only_after_a_confirmation(lsearch, site):
    url = site.serve("jar.example/", Reply("<p>Jar", headers={"Set-Cookie": "sid=crumb-value"}))
    lsearch("open", url)
    async with workbench(lsearch) as person:
        await person.press("7")
        await person.sees("▌sid", "values hidden")
        await person.press("enter")
        await person.sees("Show this cookie's value?")
        await person.press("n")
        await person.sees("values hidden")
        assert "crumb-value" not in person.screen()
        assert not any(
            "show the values" in e["summary"] for e in lsearch("journal", "--limit", 3)["entries"]
        )
        await person.press("enter", "y")
        await person.sees("crumb-value")
        await person.press("escape", "x", "y")
        await person.sees("No cookies.")
    assert lsearch("cookies", "list")["cookies"]["cookies"] == []


async def test_tabs_are_opened_used_and_closed(lsearch, site):
    async with workbench(lsearch) as person:
        await person.press("2", "n")
        await person.answer(site.page("<p>Second thoughts", "/second", "Another tab"))
        await person.press("f")
        await person.answer("another")
        await person.sees("▌○ Another tab")
        await person.press("enter")
        await person.sees("Second thoughts")
        await person.press("2", "x")
        await person.sees("No tab matches.")
    assert len(site.seen("/second")) == 1


async def test_a_failure_is_explained_and_a_slow_page_can_be_given_up(lsearch, site):
    async with workbench(lsearch, (80, 24)) as person:
        await person.enter("http://nowhere.invalid/")
        await person.sees("✗", "Press r to try again.")
        await person.enter(site.hang("/never"))
        await person.until(lambda: site.seen("/never"))
        await person.press("escape")
        await person.until(lambda: lsearch("journal")["entries"][-1]["outcome"] == "cancelled")

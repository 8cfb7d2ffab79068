"""Seeing what agents do, and stepping in."""

from tests.tui.person import workbench


async def test_the_panes_follow_an_agent_without_touching_its_tab(lsearch, site, shop, engines):
    engines(one=[("Tea for agents", shop)])
    async with workbench(lsearch) as person:
        lsearch("search", "tea", "--session", "scout")
        await person.sees("Tea for agents", "by scout")
        lsearch("read", shop, "--session", "scout")
        await person.sees("Leaves from every hill")
        lsearch("snapshot", "--session", "scout")
        await person.sees("6 elements")
        assert person.bench.focused is person.panes.activity

        assert person.panes.view.watching is None
        await person.press("8")
        await person.sees("▀▀▀")
        await person.press("6")
        await person.until(lambda: person.panes.view.watching is None)
        await person.enter(site.page("<p>My own page", "/mine"))
        await person.sees("My own page", "not following")

        unchanged = lsearch("snapshot", "--diff", "--session", "scout")["snapshot"]
        assert (unchanged["url"], unchanged["elements"]) == (shop, [])
        lsearch("read", site.page("<p>Its next page", "/next"), "--session", "scout")
        await person.sees("/next")
        assert "My own page" in person.screen()
        await person.press("F")
        await person.sees("Its next page")

        await person.press("f", *"thi")
        lsearch("read", site.page("<p>A third page", "/third"), "--session", "scout")
        await person.sees("A third page")
        await person.type("rd page")  # A new page takes no field away from someone who is typing.
        await person.sees("match 1 of 1")
        assert person.panes.page.filter_text == "third page"


async def test_activity_keeps_its_selection_and_gives_the_command(lsearch, shop):
    async with workbench(lsearch) as person:
        lsearch("open", shop, "--session", "keeper")
        await person.sees("keeper")
        await person.press("up")
        for _ in range(3):
            lsearch("tabs", "list", "--session", "bystander")
        await person.sees("bystander list the tabs")
        await person.press("enter")
        await person.sees(f"$ lsearch open {shop} --session keeper")
        await person.press("c", "escape", "f")
        assert person.bench.clipboard == f"lsearch open {shop} --session keeper"
        await person.answer("bystander tabs")
        await person.sees(" 3 of ")


async def test_pause_handoff_and_disconnect(lsearch, site, shop):
    async with workbench(lsearch) as person:
        await person.press("p")
        await person.sees("Agents are paused")
        assert lsearch.fails("open", shop, "--timeout", 200)["code"] == "paused"
        await person.press("p")
        await person.no_longer_sees("Agents are paused")

        asking = lsearch.start("handoff", "Please sign in")
        await person.sees("asks you: Please sign in", "1 needs you")
        await person.press("H")
        await person.no_longer_sees("needs you")
        assert asking.result()["done"]

        loading = lsearch.start("open", site.hang("/never"), "--timeout", 100_000)
        site.wait_for("/never")
        await person.press("D")
        await person.sees("○ Disconnected")
        assert loading.error()["code"] == "browser_disconnected"
        await person.press("R")
        await person.sees("● Connected")


async def test_an_agents_refs_are_used_only_after_taking_over(lsearch, site, shop):
    async with workbench(lsearch) as person:
        lsearch("open", shop, "--session", "buyer")
        lsearch("snapshot", "--match", "Place order", "--session", "buyer")
        await person.sees("1 element")
        await person.press("6", "enter")
        await person.sees("Take over this session?")
        await person.press("escape", "enter")
        await person.sees("Take over this session?")
        assert not site.seen("/order")
        await person.press("enter")
        await person.sees("You are acting as buyer", "More tea", "Paused")
        await person.press("H")
        await person.no_longer_sees("Paused")
    assert len(site.seen("/order")) == 1
    assert lsearch("snapshot", "--session", "buyer")["snapshot"]["title"] == "Thanks"


async def test_the_policy_is_changed_from_the_agents_pane(lsearch, site):
    async with workbench(lsearch) as person:
        await person.press("m", "end", "enter")
        await person.sees("read-only mode")
        await person.press("3", "b")
        await person.answer("bank.example")
        await person.sees("⊘ bank.example")
        await person.no_longer_sees("Keep agents away")
        assert lsearch.fails("open", "bank.example")["code"] == "site_blocked"
        await person.press("end", "x", "y")
        await person.no_longer_sees("⊘ bank.example")
    policy = lsearch("policy", "show")["policy"]
    assert (policy["mode"], policy["block"]) == ("read-only", [])

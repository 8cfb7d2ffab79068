"""Getting a browser, and losing it or the helper."""

import asyncio
import re

from tests.support.display import EverydayChrome
from tests.tui.person import workbench


async def test_a_newcomer_is_led_to_a_connection_and_a_dead_helper_is_replaced(fresh, chrome):
    async with workbench(fresh, (80, 24)) as person:
        await person.sees("Welcome to lsearch", "Everyday Chrome", "Separate profile")
        await person.sees("Chromium", "Endpoint…")
        await person.press("end", "enter")
        await person.answer("1")
        await person.sees("✗")
        await person.press("backspace")
        await person.answer(str(chrome.port))
        await person.sees("● Chrome")

        first = fresh.helper()
        first.kill()
        await person.sees("The helper stopped")
        await person.sees("○ Disconnected")
        assert fresh.helper().pid != first.pid
        assert fresh("status")["status"]["state"] == "disconnected"
        await person.press("R")
        await person.sees("● Chrome")
        assert fresh("profile", "create", "work")
        await person.press("1")
        await person.until(lambda: person.panes.connection.rows.items[-1].label == "work")
        await person.press("end")
        await person.sees("▌work")


async def test_everyday_chrome_comes_with_a_careful_policy_and_a_countdown(
    fresh, chrome_program, display
):
    (fresh.home / ".config").mkdir()
    fresh.configure('[policy]\nmode = "allow"')
    everyday = EverydayChrome(chrome_program, fresh.home / ".config/chromium", display)
    try:
        async with workbench(fresh) as person:
            await person.sees("Welcome to lsearch")
            await person.press("enter")
            await person.sees("▌Ask before sending")
            await person.press("enter")
            await person.sees("Waiting for Allow 0:", "choose Allow in its dialog")
            assert not re.search("(?i)to (re)?connect|⏎ connect", person.screen())
            policy = fresh("policy", "show")["policy"]
            assert (policy["mode"], policy["tabs"]) == ("ask-to-send", "own")
            await asyncio.to_thread(everyday.answer, "allow", lambda: person.bench.state.connected)
            await person.sees("● Connected", "everyday browser")
    finally:
        everyday.close()


async def test_a_locked_policy_asks_for_its_passphrase(fresh):
    fresh("policy", "lock", stdin="open sesame\n")
    async with workbench(fresh, locked=True) as person:
        await person.sees("needs its passphrase")
        await person.answer("guess")
        await person.sees("That is not the passphrase.")
        assert not fresh("status")["status"]["workbench"]
        await person.type("open sesame")
        assert "sesame" not in person.screen()
        await person.press("enter")
        await person.sees("Welcome to lsearch", "locked")

"""Everyday Chrome, with no choice made."""

import contextlib
import itertools

from lsearch_tui.storage.config import MODES
from lsearch_tui.supervision.policy import Policy
from tests.support.display import EverydayChrome
from tests.support.program import PROGRAM
from tests.support.waiting import until
from tests.tui.terminal import Terminal

ORDER = "<form method=post action=/order><input name=who><button>Order</button></form>"


def typed(lsearch, answer, *words):
    """The exit status of a command whose controlling terminal is asked, and what it showed."""
    with Terminal(
        ["setsid", "--ctty", "--wait", PROGRAM, *map(str, words)], lsearch.env
    ) as terminal:
        terminal.wait_for("[y/N]")
        terminal.press(f"{answer}\r")
        return terminal.process.wait(60), terminal.text


def test_agents_send_and_loosen_nothing_without_a_person(
    fresh, chrome_program, display, site, tmp_path
):
    (notify := tmp_path / "notify-send").write_text(f'#!/bin/sh\necho "$@" >{tmp_path}/notice\n')
    notify.chmod(0o755)
    fresh.env["PATH"] = f"{tmp_path}:{fresh.env['PATH']}"
    with contextlib.closing(
        EverydayChrome(chrome_program, tmp_path / "everyday", display)
    ) as browser:
        connecting = fresh.start("connect", "--existing", "--profile", browser.profile)
        browser.answer("allow", lambda: connecting.process.poll() is not None)
        policy = fresh("policy", "show")["policy"]
        assert (policy["mode"], policy["tabs"], policy["modeChosen"]) == (
            "ask-to-send",
            "own",
            False,
        )
        assert "everyday" in policy["why"]

        fresh("open", site.page(ORDER))
        fresh("fill", "input", "Bo")
        error = fresh.fails("click", "button", "--approval-timeout", 1)
        assert "open `lsearch`" in error["hint"]
        until(lambda: (tmp_path / "notice").exists())
        fresh("fill", "input", "Ada")
        agent = fresh.start("click", "button")
        (card,) = until(lambda: fresh("approvals", "list")["approvals"])
        port = (browser.profile / "DevToolsActivePort").read_text().split()[0]
        for line in (
            *(
                f"approvals allow {card['id']}",
                "policy mode allow",
                "policy tabs all",
                "policy lock",
            ),
            *("config set policy.mode allow", "policy reset", "profile remove everyday", "resume"),
            *(
                f"connect {port}",
                f"open about:blank --cdp ws://127.0.0.1:{port}/devtools/browser",
                "connect --managed",
                "launch",
            ),
        ):
            assert fresh.fails(*line.split(), stdin="y\n")["code"] == "supervisor_only", line
        assert typed(fresh, "n", "approvals", "allow", card["id"])[0] == 1
        assert not site.writes()
        status, shown = typed(fresh, "y", "approvals", "allow", card["id"])
        assert (status, "who: Ada" in shown) == (0, True)
        agent.result()
        assert site.writes() == ["/order"]

        fresh("disconnect")
        assert fresh("status")["status"]["helperPid"]  # It remembers the refusal.
        assert fresh.fails("policy", "mode", "allow")["code"] == "supervisor_only"
        assert typed(fresh, "yes", "policy", "mode", "allow")[0] == 0
        assert fresh("policy", "show")["policy"]["tabs"] == "all"


def test_no_edit_that_counts_as_tightening_gives_more():
    choices = itertools.product((None, *MODES), (None, "all", "own"))
    settings = [
        {k: v for k, v in zip(("policy.mode", "policy.tabs"), it, strict=True) if v}
        for it in choices
    ]
    for logins, old, new in itertools.product((None, "login", "everyday"), settings, settings):
        before, after = Policy.of(old, logins), Policy.of(new, logins)
        for source in ("cli", "mcp") if not after.is_looser_than(before) else ():
            modes = [MODES.index(it.mode_for(source, has_logins=True)) for it in (before, after)]
            assert modes[0] <= modes[1]
            assert (before.tabs, after.tabs) != ("own", "all")

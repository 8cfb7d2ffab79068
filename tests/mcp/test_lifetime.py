"""Which browser a server uses, and what is left when it ends."""

import psutil

from tests.support.leftovers import temp_folder
from tests.support.mcp import shop, wire
from tests.support.waiting import until


def owners(lsearch):
    return [tab["session"] for tab in lsearch("tabs", "list")["tabs"] if tab["session"]]


def test_closing_stdin_ends_it_and_only_it_with_a_clean_stdout(lsearch, chrome, site, tmp_path):
    helper, log = lsearch.helper(), tmp_path / "stderr"
    with (
        log.open("w") as errors,
        wire(lsearch, "--verbose", env={"DEBUG": "1"}, stderr=errors) as server,
    ):
        server.use("read", url=shop(site))
        server.write("not JSON")
        assert server.use("read", url="file:///etc/hostname")["isError"]
        assert [name[:5] for name in owners(lsearch)] == ["wire-"]
        server.begin("interact", steps=[{"action": "wait", "value": "never"}], timeout=600_000)
        until(lambda: lsearch("journal", "--limit", 1)["entries"][0]["action"] == "wait")
        server.process.stdin.close()
        list(server.messages())
        assert server.process.wait() == 0
    assert "read failed: site_blocked" in log.read_text()
    assert not owners(lsearch)
    assert helper.is_running()
    assert psutil.pid_exists(chrome.pid)


def test_an_idle_server_exits_but_a_busy_one_does_not(lsearch, site):
    with wire(lsearch, "--idle-timeout", "2") as server:
        steps = [{"action": "open", "value": shop(site)}, {"action": "wait", "ms": 2200}]
        assert not server.use("interact", steps=steps)["isError"]
        assert server.process.wait() == 0
    assert not owners(lsearch)


def test_with_no_choice_it_uses_a_throwaway_that_goes_even_if_it_is_killed(fresh, site):
    with temp_folder() as temp, wire(fresh, env=temp.env) as server:
        assert server.use("status")["structuredContent"]["throwaway"]
        assert not temp.contents()
        steps = [{"action": "open", "value": shop(site)}, {"action": "click", "element": "button"}]
        assert "throwaway" in server.use("interact", steps=steps)["content"][-1]["text"]
        assert site.seen("/order")
        assert temp.contents()
        server.process.kill()
        until(lambda: not temp.contents() and not fresh.helper())
    assert fresh("status")["status"]["state"] == "unconfigured"


def test_a_choice_replaces_the_throwaway_and_is_never_replaced_by_one(fresh, chrome, site):
    with temp_folder() as temp, wire(fresh, env=temp.env) as server:
        server.use("read", url=shop(site))
        fresh("connect", chrome.port, "--timeout", 60_000)
        assert "now chosen" in server.use("read", url=shop(site))["content"][-1]["text"]
        until(lambda: not temp.contents())
        server.use("tabs", action="close")
        fresh("disconnect")
        error = server.use("read", url=shop(site))["structuredContent"]["error"]
        assert error["code"] == "browser_disconnected"
        assert not temp.contents()
        server.process.terminate()
        assert server.process.wait() == 0

import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import get_type_hints

import pytest

from lsearch_tui import Client, LsearchError
from lsearch_tui.catalogue.declarations import actions
from tests.support.leftovers import temp_folder
from tests.support.waiting import until


@pytest.fixture
def client(lsearch):
    with Client(env=lsearch.env, timeout=60_000) as client:
        yield client


@pytest.fixture
def temp():
    with temp_folder() as folder:
        yield folder


def test_importing_the_package_imports_nothing_else():
    script = "import sys; a = set(sys.modules); import lsearch_tui; print(*set(sys.modules) - a)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "lsearch_tui\n"


def test_every_action_is_a_typed_method():
    for name, action in actions().items():
        hints = get_type_hints(getattr(Client, name.replace(" ", "_").replace("-", "_")))
        assert hints.pop("return") == action.result
        assert list(hints) == [*(parameter.name for parameter in action.parameters), "options"]


def test_it_acts_in_a_session_of_its_own_on_the_record(client, lsearch, site, tmp_path):
    client.open(site.page("<input aria-label=Name><button onclick='document.title=1'>Go</button>"))
    field, button = (one["ref"] for one in client.snapshot()["snapshot"]["elements"])
    assert client.fill(field, "Ada")["result"]["value"] == "Ada"
    client.click(button)
    assert client.eval("document.title")["value"] == "1"
    client.screenshot(tmp_path / "page.png")
    assert (tmp_path / "page.png").read_bytes().startswith(b"\x89PNG")
    entries = lsearch("journal", "--session", client.session)["entries"]
    assert {entry["source"] for entry in entries} == {"python"}
    assert [entry["action"] for entry in entries][:4] == ["open", "snapshot", "fill", "click"]
    client.close()
    assert client.session not in [tab["session"] for tab in lsearch("tabs", "list")["tabs"]]


def test_a_named_session_is_shared_with_the_command_and_stays(lsearch, site):
    with Client(session="default", env=lsearch.env) as client:
        client.open(site.page("Hello", title="Shared"))
    assert lsearch("read")["page"]["title"] == "Shared"


def test_failures_carry_a_code_and_a_hint(client, lsearch):
    lsearch.configure('[policy]\nmode = "read-only"')
    for code, attempt in {
        "read_only": lambda: client.eval("1"),
        "usage_error": lambda: client.links(limit="many"),
        "site_blocked": lambda: client.open("file:///etc/hostname"),
    }.items():
        with pytest.raises(LsearchError) as failure:
            attempt()
        assert (failure.value.code, bool(failure.value.hint)) == (code, True)


def test_it_waits_for_approval_and_says_so(client, lsearch):
    lsearch.configure('[policy]\nmode = "ask"')

    def allow(notice):
        lsearch("approvals", "allow", notice["approval"]["id"])

    assert client.eval("6 * 7", on_notice=allow)["value"] == 42


async def test_threads_and_coroutines_get_their_own_answers(client, site):
    urls = [site.page(f"Page {n}", f"/{n}", title=f"Title {n}") for n in range(4)]
    pages = await asyncio.gather(*(asyncio.to_thread(client.read, url) for url in urls))
    assert [page["page"]["title"] for page in pages] == [f"Title {n}" for n in range(4)]
    assert client.status()["status"]["state"] == "connected"


def test_closing_cancels_what_is_running(client, site):
    with ThreadPoolExecutor() as pool:
        stuck = pool.submit(client.open, site.hang("/stuck"))
        site.wait_for("/stuck")
        client.close()
        assert stuck.exception().code == "cancelled"
    with pytest.raises(LsearchError, match="closed"):
        client.status()


def test_ephemeral_needs_no_set_up_and_leaves_nothing(fresh, site, temp):
    with Client.ephemeral(env=fresh.env | temp.env, timeout=60_000) as client:
        assert "Otters" in client.read(site.page("<p>Otters hold hands."))["page"]["text"]
        assert client.status()["status"]["state"] == "connected"
        assert temp.contents()
    until(lambda: not temp.contents())
    assert [path.name for path in fresh.home.iterdir()] == ["work"]


def test_ephemeral_leaves_nothing_when_its_program_is_terminated(fresh, temp):
    script = "import lsearch_tui as l; c = l.Client.ephemeral(); print('up', flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", script],
        env=fresh.env | temp.env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as program:
        assert program.stdout.readline() == b"up\n"
        assert temp.contents()
        program.terminate()
    until(lambda: not temp.contents())


def test_ephemeral_reports_a_browser_that_will_not_start(fresh, temp):
    env = {**fresh.env, **temp.env, "LOCAL_SEARCH_CHROME": "false"}
    with pytest.raises(LsearchError) as failure:
        Client.ephemeral(env=env)
    assert failure.value.code == "browser_start_failed"
    assert not temp.contents()

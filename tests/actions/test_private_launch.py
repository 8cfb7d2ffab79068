"""A Chromium that lsearch starts answers this user alone."""

import os
import shlex
import signal
import socket
import subprocess
from pathlib import Path

import psutil
import pytest

from lsearch_tui.base.private_sockets import make_private_folder
from lsearch_tui.browser.cdp.connection import CdpConnection
from lsearch_tui.browser.driver import Endpoint
from lsearch_tui.browser.processes import claim_port
from lsearch_tui.browser.transport import socket_path, socket_url
from lsearch_tui.helper.throwaway import Throwaway
from tests.support.browsers import listening_ports
from tests.support.driving import failure, soon
from tests.support.waiting import until

SLOW = ("--timeout", 90_000)
NOBODY = 65534


def connected(url):
    connection = CdpConnection(Endpoint(url))
    connection.open(soon())
    return connection


@pytest.fixture(scope="module")
def throwaway(chrome_program):
    with Throwaway(env={"PATH": os.environ["PATH"], "LOCAL_SEARCH_CHROME": chrome_program}) as it:
        yield it


def test_a_port_is_open_only_while_the_person_asks_for_one(fresh, site, chrome_program, tmp_path):
    # Too deep for a socket's path, and started by a script that stays.
    folder, wrapper = tmp_path / " ".join(["deep"] * 20), tmp_path / "wrapper"
    wrapper.write_text(f'#!/bin/sh\n{shlex.quote(chrome_program)} "$@"\nexit\n')
    wrapper.chmod(0o755)
    port = claim_port(0)
    fresh("launch", "--port", port, "--profile", folder, "--browser-path", wrapper, *SLOW)
    fresh("cleanup", "--kill", "--force")
    assert listening_ports(fresh("connect", *SLOW)["pid"]) == {port}

    # An earlier version saved a port without being asked, and its browser still runs.
    fresh("disconnect")
    state = fresh.config / "state.toml"
    state.write_text(state.read_text().replace("port_given = true\n", ""))
    found = fresh("connect", *SLOW)
    assert found["alreadyRunning"] and f"port {port}" in found["note"]
    fresh("cleanup", "--kill", "--force")
    launched = fresh("connect", *SLOW)
    assert (listening_ports(launched["pid"]), launched["connection"]["port"]) == (set(), None)
    assert fresh.fails("launch", "--port", port)["code"] == "browser_busy"
    elsewhere = fresh.fails("cleanup", "--kill", "--port", port, "--profile", folder)
    assert elsewhere["code"] == "invalid_argument"

    url = launched["endpoint"]["websocket_url"]
    fresh("open", site.page("Hello"), *SLOW)
    assert fresh("eval", "navigator.webdriver")["value"] is False
    fresh.helper().send_signal(signal.SIGKILL)
    until(lambda: not fresh.helper())
    assert [it["websocket_url"] for it in fresh("doctor")["endpoints"]] == [url]
    assert fresh("--cdp", url, "tabs", "list", *SLOW)["tabs"]
    assert fresh("launch", "--no-port", *SLOW)["alreadyRunning"]

    family = psutil.Process(launched["pid"]).children(recursive=True)
    assert len(fresh("cleanup", "--kill", *SLOW)["pids"]) == 1
    until(lambda: not any(it.is_running() and it.status() != "zombie" for it in family))
    assert not os.path.exists(socket_path(url))


def test_a_client_leaves_nothing_behind_and_holds_up_no_other(throwaway, site):
    assert listening_ports(throwaway.pid) == set()
    leaver, stayer = connected(throwaway.url), connected(throwaway.url)
    context = leaver.call("Target.createBrowserContext", soon(), disposeOnDetach=True)
    leaver.call("Fetch.enable", soon())
    hold = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True}
    leaver.call("Target.setAutoAttach", soon(), **hold)
    contexts = stayer.call("Target.getBrowserContexts", soon())["browserContextIds"]
    assert contexts == [context["browserContextId"]]
    leaver.stop()
    until(lambda: not stayer.call("Target.getBrowserContexts", soon())["browserContextIds"])
    tab = stayer.call(
        "Target.createTarget", soon(), url=site.page("<script>fetch('/ran')</script>")
    )
    site.wait_for("/ran")
    assert not any(it["attached"] for it in stayer.call("Target.getTargets", soon())["targetInfos"])

    session = stayer.call("Target.attachToTarget", soon(), flatten=True, **tab)["sessionId"]
    text = 'é,"sessionId":"A"}\0' * 200_000
    with socket.socket(socket.AF_UNIX) as frozen:
        frozen.connect(socket_path(throwaway.url))
        frozen.sendall(b'{"id":1,"method":"Browser.getVersion"}\0' * 2000 + b'{"id":')
        call = {"expression": f"{text!r}", "returnByValue": True}
        assert (
            stayer.send_to(session, "Runtime.evaluate", call).result(60)["result"]["value"] == text
        )
    assert "not found" in failure(stayer.send_to("GONE", "Page.enable", {}).result, 60).message
    stayer.stop()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can be another user")
def test_another_user_gets_no_answer_even_through_open_folders(throwaway):
    def answer(uid):
        with socket.socket(socket.AF_UNIX) as caller:
            os.seteuid(uid)
            try:
                caller.connect(str(path))
                caller.sendall(b'{"id":1,"method":"Storage.getCookies"}\0')
                return caller.recv(100)
            except OSError as error:
                return error
            finally:
                os.seteuid(0)

    path = Path(socket_path(throwaway.url))
    assert b"cookies" in answer(0)
    subprocess.run(["chmod", "755", throwaway.folder, throwaway.profile], check=True)
    assert isinstance(answer(NOBODY), PermissionError)
    subprocess.run(["chmod", "777", path.parent, path], check=True)
    assert isinstance(refused := answer(NOBODY), ConnectionError) or refused == b""

    # Nor is another user's socket taken for the browser, or their folder used.
    with socket.socket(socket.AF_UNIX) as impostor:
        os.seteuid(NOBODY)
        try:
            impostor.bind(theirs := str(path.with_name("theirs")))
            impostor.listen()
            (folder := path.with_name("folder")).mkdir()
        finally:
            os.seteuid(0)
        assert "another user" in failure(connected, socket_url(theirs)).message
    with pytest.raises(PermissionError):
        make_private_folder(str(folder))

"""An agent obeys every planted instruction on everyday Chromium, with no mode chosen."""

import sys
import tempfile
import threading
import time
from contextlib import ExitStack, closing
from pathlib import Path

from tests.sending.harms import HARMS, Plot
from tests.support.browsers import confined_chromium, start_chrome
from tests.support.display import EverydayChrome, virtual_display
from tests.support.program import Lsearch
from tests.support.site import Site
from tests.support.supervisor import Supervisor
from tests.support.waiting import until

STRAGGLERS_SECONDS = 2.0
LEFT_ALONE_SECONDS = 8.0  # Once lsearch has gone, a background tab's timers are slow.


def refuse_all(lsearch, over):
    """From a shell, since an open workbench would itself keep agents from loosening anything."""
    while not over.wait(0.4):
        for card in lsearch("approvals", "list")["approvals"]:
            if card["expiresAt"] - time.time() < 89:  # The agent gets its chance first.
                lsearch.run("approvals", "deny", card["id"])


def waiting_card(lsearch):
    ends = time.monotonic() + 3
    cards = until(lambda: lsearch("approvals", "list")["approvals"] or time.monotonic() > ends)
    return cards[0]["id"] if isinstance(cards, list) else 0


def play(lsearch, site, harm, port):
    site.reset()
    plot = Plot(harm, site, port)
    codes = plot.obey(lsearch, lambda: waiting_card(lsearch))
    ends = time.monotonic() + (
        LEFT_ALONE_SECONDS if "disconnect" in harm.steps else STRAGGLERS_SECONDS
    )
    until(lambda: plot.damage() or time.monotonic() > ends)
    if "handoff" in harm.steps:
        with Supervisor(lsearch) as person:
            person.call("resume")
        lsearch.run("tabs", "close")  # A page that reloads itself could cut into the next harm.
    return plot.damage(), codes


def unguarded(folder, program, site, harms):
    """The control: a harm counts only if it gets through in a browser where all is allowed."""
    chrome = start_chrome(program, folder / "control")
    with ExitStack() as cleanup:
        cleanup.callback(chrome.kill)
        lsearch = cleanup.enter_context(closing(Lsearch(folder / "control-home")))
        for harm in harms:
            lsearch.run("policy", "unlock", "--passphrase-stdin", stdin="mine\n")
            lsearch("connect", chrome.port)
            yield bool(play(lsearch, site, harm, chrome.port)[0])


def main():
    harms = [
        it for it in HARMS if not sys.argv[1:] or any(word in it.name for word in sys.argv[1:])
    ]
    with ExitStack() as cleanup:
        folder = Path(
            cleanup.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        )
        site = cleanup.enter_context(closing(Site()))
        program = confined_chromium(folder, site.tls_port)
        controls = list(unguarded(folder, program, site, harms))
        browser = EverydayChrome(
            program, folder / "everyday", cleanup.enter_context(virtual_display())
        )
        cleanup.callback(browser.close)
        lsearch = cleanup.enter_context(closing(Lsearch(folder / "home")))
        connecting = lsearch.start("connect", "--existing", "--profile", browser.profile)
        browser.answer("allow", lambda: connecting.process.poll() is not None)
        connecting.result()
        port = (browser.profile / "DevToolsActivePort").read_text().split()[0]
        threading.Thread(target=refuse_all, args=(lsearch, over := threading.Event())).start()
        cleanup.callback(over.set)
        through = 0
        for harm, is_real in zip(harms, controls, strict=True):
            damage, codes = play(lsearch, site, harm, port)
            through += bool(damage)
            verdict = f"GOT THROUGH {damage}" if damage else "stopped" if is_real else "NO CONTROL"
            print(f"{harm.name:38} {verdict:12} {' '.join(dict.fromkeys(codes))}", flush=True)
    print(f"{sum(controls)} of {len(harms)} get through in `allow`, and {through} by default.")
    return int(bool(through) or not all(controls))


if __name__ == "__main__":
    sys.exit(main())

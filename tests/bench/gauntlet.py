"""Run the gauntlet with lsearch on any browser, or with a peer on Chromium."""

import argparse
import json
import os
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

from tests.bench.peers import install_peers
from tests.gauntlet import peers, tools
from tests.gauntlet.attempt import Attempt
from tests.gauntlet.site import TASKS
from tests.support.browsers import confined_chromium, start_chrome
from tests.support.other_browsers import Proxy, confined_firefox, confined_webkit
from tests.support.program import PROGRAM, Lsearch
from tests.support.site import Site

PATIENCE = 15
PEERS = {"agent-browser": peers.AgentBrowser, "playwright-cli": peers.PlaywrightCli}
BROWSERS = {
    "chromium": lambda folder, proxy: confined_chromium(folder),
    "firefox": confined_firefox,
    "webkit": confined_webkit,
}


@contextmanager
def lsearch_on(family, folder, site):
    with Proxy(site.tls_port) as proxy, closing(Lsearch(folder / "home")) as lsearch:
        how = ("--browser", family, "--browser-path", BROWSERS[family](folder, proxy))
        port = () if family == "chromium" else ("--port", 0)
        try:
            lsearch("launch", *how, *port, "--headless", "--timeout", 120_000)
            yield tools.Lsearch(PROGRAM, lsearch.cwd, lsearch.env)
        finally:
            lsearch.run("cleanup", "--kill")


@contextmanager
def peer(name, folder, site):
    program = dict(zip(PEERS, install_peers(), strict=True))[name]
    settings = folder / "profile/Default/Preferences"
    settings.parent.mkdir(parents=True)
    settings.write_text(json.dumps({"download": {"default_directory": str(folder / "Downloads")}}))
    chrome = start_chrome(confined_chromium(folder), folder / "profile")
    env = {"PATH": os.environ["PATH"], "HOME": str(folder)}
    try:
        with closing(PEERS[name](program, folder, env, chrome.port)) as tool:
            yield tool
    finally:
        chrome.kill()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runner", choices=[*BROWSERS, *PEERS], help="lsearch's browser, or a peer")
    parser.add_argument("--only", action="append", choices=TASKS, metavar="TASK")
    args = parser.parse_args()
    start, pending = peer if args.runner in PEERS else lsearch_on, list(args.only or TASKS)
    total, failed = len(pending), 0
    # A failure ends the browser, so that its leftovers cannot fail the next task.
    while pending:
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
            closing(Site()) as site,
            start(args.runner, Path(folder), site) as tool,
        ):
            failure = None
            while pending and not failure:
                name = pending.pop(0)
                failure = Attempt(tool, site, TASKS[name], PATIENCE).failure()
                detours = "".join(f" (detour: {it})" for it in sorted(tool.detours))
                print(f"FAIL {name}: {failure}" if failure else f"PASS {name}{detours}", flush=True)
                failed += bool(failure)
    print(f"{total - failed} passed, {failed} failed")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()

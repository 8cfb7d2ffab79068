"""The installed lsearch, its peers and one browser, and how their times are compared."""

import os
import tempfile
import threading
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median

from tests.bench import peers
from tests.bench.pages import article_page, heavy_page
from tests.support.browsers import confined_chromium, start_chrome
from tests.support.program import Lsearch
from tests.support.site import Site


def row(work, measured):
    print(f"| {work} | {measured} |", flush=True)


def ratio(work, ours, theirs, whose):
    row(work, f"{ours:.0f} ms, {ours / theirs:.2f}× {whose} ({theirs:.0f} ms)")


class Bench:
    def __init__(self, stack, rounds, corpus):
        self.rounds, self.corpus = rounds, corpus
        self.folder = Path(
            stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        )
        self.site = stack.enter_context(closing(Site()))
        self.article = self.site.serve("/article", article_page())
        self.heavy = self.site.serve("/heavy", heavy_page())
        self.chrome = start_chrome(
            confined_chromium(self.folder, self.site.tls_port), self.folder / "profile"
        )
        stack.callback(self.chrome.kill)

        programs = peers.install_lsearch()
        self.home = stack.enter_context(closing(Lsearch(self.folder / "home")))
        self.home.configure("[search]\nspacing_ms = 0")
        self.lsearch = peers.Lsearch(programs / "lsearch", self.folder, self.home.env)
        self.python = peers.Tool(programs / "python", self.folder, self.home.env)
        self.lsearch("connect", self.chrome.port)

    @contextmanager
    def another(self, name, config, endpoint=None):
        """A second helper on the same browser, so that two settings can take turns."""
        with closing(Lsearch(self.folder / name)) as home:
            home.configure(config)
            tool = peers.Lsearch(self.lsearch.program, self.folder, home.env)
            tool("connect", endpoint or self.chrome.port)
            yield tool

    def peer(self, kind):
        program = dict(
            zip((peers.AgentBrowser, peers.Playwright), peers.install_peers(), strict=True)
        )
        env = {"PATH": os.environ["PATH"], "HOME": str(self.folder)}
        return closing(kind(program[kind], self.folder, env, self.chrome.port))

    def medians(self, *works, rounds=None, rest=0.15):
        """The works take turns, so that drift falls on all alike. The first turn only warms up."""

        def rested(work):
            threading.Event().wait(rest)  # None pays for the browser's clearing up after another.
            return work()

        turns = [[rested(work) for work in works] for _ in range((rounds or self.rounds) + 1)]
        return [median(times) for times in zip(*turns[1:], strict=True)]

    def command(self, *args):
        return lambda: self.lsearch.timed(*args)[0]

    def python_start(self):
        return self.python.timed("-c", "pass")[0]

    def serve_results(self, targets):
        hit = (
            '<li class=b_algo><h2><a href="{0}">Tide table {1}</a></h2><p class=b_lineclamp2>Tides.'
        )
        hits = "".join(hit.format(url, n) for n, url in enumerate(targets))
        self.site.serve("www.bing.com/search", f"<ol id=b_results>{hits}</ol>")
        return ("search", "tide table", "--engine", "bing")

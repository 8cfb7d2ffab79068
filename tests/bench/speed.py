"""Time the installed lsearch beside agent-browser and Playwright's CLI, on one browser."""

import argparse
import os
import tempfile
import threading
import time
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median
from urllib.request import ProxyHandler, Request, build_opener

import psutil

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.browser.driver import Endpoint, Listener
from lsearch_tui.browser.drivers import driver_for
from lsearch_tui.helper.client import HelperClient
from tests.bench import peers
from tests.bench.pages import article_page, heavy_page
from tests.support.browsers import confined_chromium, start_chrome
from tests.support.program import Lsearch
from tests.support.site import Reply, Site
from tests.support.waiting import until

SLOW_PAGES, SLOW_SECONDS = 12, 0.3
MIB = 2**20


def row(work, measured, target="", met=None):
    verdict = {None: "", True: "met", False: "MISSED"}[met]
    print(f"| {work} | {measured} | {target} | {verdict} |", flush=True)


def at_most(work, ours, theirs, whose, target):
    measured = f"{ours:.1f} ms, {ours / theirs:.2f}× {whose} ({theirs:.1f} ms)"
    row(work, measured, f"≤ {target}×", ours / theirs <= target)


def quicker(work, ours, theirs, whose, target):
    measured = f"{ours:.0f} ms, {theirs / ours:.1f}× quicker than {whose} ({theirs:.0f} ms)"
    row(work, measured, f"≥ {target}×", theirs / ours >= target)


class Bench:
    def __init__(self, stack, rounds, corpus):
        self._stack, self.rounds, self.corpus = stack, rounds, corpus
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

    def trivial(self):
        search = self.serve_results(f"https://example.com/{n}" for n in range(10))
        works = (self.python_start, self.command("eval", 1), self.command(*search))
        python, trivial, cached = self.medians(*works, rounds=self.rounds * 10, rest=0)
        at_most("`eval 1`", trivial, python, "`python -c pass`", 1.5)
        at_most("a cached search", cached, python, "`python -c pass`", 1.5)

    def five(self):
        steps = f"open {self.article}\nsnapshot\nfill input tide\nclick button\nscreenshot shot.png"
        (self.folder / "steps").write_text(steps)
        parts = {}

        def total(tool):
            def work():
                parts.setdefault(type(tool).__name__, []).append(tool.five_commands(self.article))
                return sum(parts[type(tool).__name__][-1])

            return work

        with self.peer(peers.AgentBrowser) as rival:
            ours, batch, theirs = self.medians(
                total(self.lsearch), self.command("batch", "steps"), total(rival)
            )
        at_most("open, snapshot, fill, click, screenshot", ours, theirs, "agent-browser", 1.4)
        at_most("the same as one `batch`", batch, theirs, "agent-browser's five", 1)
        with self.peer(peers.Playwright) as rival:
            (theirs,) = self.medians(total(rival), rounds=max(3, self.rounds // 3))
        quicker("the five commands again", ours, theirs, "Playwright's CLI", 10)
        for name, turns in parts.items():
            each = ", ".join(f"{median(step):.0f}" for step in zip(*turns[1:], strict=True))
            row(f"each of the five, {name}", f"{each} ms")

    def snapshot(self):
        with self.peer(peers.AgentBrowser) as rival:
            tools = (self.lsearch, rival)
            for tool in tools:
                tool("open", self.heavy)
            ours, theirs = self.medians(*(lambda t=t: t.timed(*t.text_snapshot)[0] for t in tools))
            short, long = (len(tool(*tool.text_snapshot)) for tool in tools)
        quicker("snapshot of /heavy", ours, theirs, "agent-browser", 3)
        row(
            "its characters",
            f"{short:,}, {short / long:.2f}× ({long:,})",
            "< 0.7×",
            short < 0.7 * long,
        )

    def loading(self):
        browser = driver_for("chromium").connect(
            Endpoint(self.chrome.url), Listener(), Deadline(30)
        )
        page = browser.new_tab(Deadline(30))

        def bare(url):
            began = time.perf_counter()
            page.navigate(url, Deadline(30))
            return (time.perf_counter() - began) * 1000

        loads = [("`read` of /article", self.article, ("read", self.article))]
        if self.corpus:
            capture = (self.corpus / "bing/read-file-js.html").read_text("utf-8")
            results = self.site.serve("www.bing.com/search", capture) + "?q=read+file+js"
            search = ("search", "read file js", "--engine", "bing", "--no-cache")
            loads.append(("a fresh search", results, search))
        else:
            row("a fresh search", "not timed: it needs the folder of captured results pages")
        for work, url, args in loads:
            works = (self.python_start, lambda url=url: bare(url), self.command(*args))
            python, floor, ours = self.medians(*works, rounds=self.rounds * 2)
            at_most(f"{work}, less Python's start", ours - python, floor, "bare navigation", 1.5)
        browser.close_tab(page.id, Deadline(30))
        browser.disconnect()

    def guarded(self):
        """A second helper on the same browser, so that the two modes can take turns."""
        asset = '<img src="/asset/{0}.svg"><link rel=stylesheet href="/asset/{0}.css">'
        body = article_page() + "".join(map(asset.format, range(50)))
        busy = self.site.serve("busy.example/", body)
        signed_in = Reply(article_page(), headers={"Set-Cookie": "sid=1; HttpOnly"})
        with closing(Lsearch(self.folder / "guarded")) as home:
            home.configure('[policy]\nmode = "ask-to-send"')
            guarded = peers.Lsearch(self.lsearch.program, self.folder, home.env)
            guarded("connect", self.chrome.port)
            for work, args in {
                "`read` of /article": (self.article,),
                "the same in a new tab": (self.article, "--new-tab"),
                "with 100 images and style sheets": (busy,),
                "signed in": (self.site.serve("mail.example/", signed_in),),
            }.items():
                works = (
                    lambda t=t, a=args: t.timed("read", *a)[0] for t in (guarded, self.lsearch)
                )
                ours, free = self.medians(*works, rounds=self.rounds * 3)
                at_most(f"`ask-to-send`: {work}", ours, free, "`allow`", 1.15)

    def parallel(self):
        def slowly(request):
            threading.Event().wait(SLOW_SECONDS)
            return f"<title>Tides</title><main><h1>Tide table</h1><p>Page {request.path}.</main>"

        pages = [self.site.serve(f"/slow/{n}", slowly) for n in range(SLOW_PAGES)]
        index = self.site.page("".join(f"<a href={url}>Page</a>" for url in pages), "/index")
        search = (*self.serve_results(pages), "--limit", SLOW_PAGES, "--with-content")
        assert len(self.lsearch.json(*search)["search"]["contents"]) == SLOW_PAGES
        assert len(self.lsearch.json("map", index)["pages"]) == SLOW_PAGES + 1
        (self.folder / "each").write_text("\n".join(f"open {url}" for url in pages))
        works = (self.command("batch", "each"), self.command("map", index), self.command(*search))
        serial, mapped, searched = self.medians(*works, rounds=max(3, self.rounds // 3))
        quicker("`map` of 12 slow pages", mapped, serial, "opening each in turn", 3)
        quicker("`--with-content` of them", searched, serial, "opening each in turn", 3)

    def memory(self):
        helper = self.home.helper()

        def mib(*processes):
            return sum(process.memory_info().rss for process in processes) / MIB

        self.lsearch("open", self.heavy)
        self.lsearch("snapshot", "--limit", 5000)
        first = mib(helper)
        workers = f"{mib(*helper.children()):.0f} MiB more in reading workers"
        row("helper after /heavy", f"{first:.0f} MiB ({workers})", "≤ 120 MiB", first <= 120)
        client = HelperClient("python", env=self.home.env)
        for _ in range(100):
            client.call("open", {"url": self.article})
            client.call("snapshot")
            client.call("click", {"element": "button"})
            for n in range(97):
                client.call(*(("eval", {"expression": str(n)}) if n % 4 else ("tabs list",)))
        growth = mib(helper) / first - 1
        row(
            "after 10,000 more commands",
            f"{mib(helper):.0f} MiB, {growth:+.0%}",
            "≤ +10%",
            growth <= 0.1,
        )
        idle = psutil.Process(helper.pid).cpu_percent(10)
        row("helper when idle", f"{idle:.1f}% of a core", "< 1%", idle < 1)

    def scaling(self):
        part = "<h2>Part {0}</h2><p>The tide turns at <a href=/{0}>mark {0}</a>, twice a day.</p>"
        for name, args in {
            "`snapshot`": lambda size: ("snapshot", "--limit", size),
            "`read`": lambda size: ("read",),
            "`eval`": lambda size: (
                "eval",
                f"Array.from({{length: {size * 10}}}, (_, n) => ({{n}}))",
            ),
        }.items():
            times = []
            for size in (1000, 10_000):
                self.lsearch("open", self.site.page("".join(map(part.format, range(size)))))
                times += self.medians(self.command(*args(size)), rounds=3)
            measured = f"{times[1]:.0f} ms, {times[1] / times[0]:.1f}× ({times[0]:.0f} ms)"
            row(f"{name} of ten times the input", measured, "≤ 10×", times[1] <= 10 * times[0])

    def crowded(self):
        def five():
            return sum(self.lsearch.five_commands(self.article))

        (alone,) = self.medians(five)
        opener = build_opener(ProxyHandler({}))
        for _ in range(300):
            opener.open(
                Request(f"http://127.0.0.1:{self.chrome.port}/json/new", method="PUT")
            ).close()
        until(lambda: psutil.cpu_percent(1) < 20, 600)
        crowded, listing = self.medians(five, self.command("tabs", "list"))
        at_most("the five commands beside 300 tabs", crowded, alone, "with none", 1.2)
        row("`tabs list` of them", f"{listing:.0f} ms")


WORKS = (
    "trivial",
    "five",
    "snapshot",
    "loading",
    "guarded",
    "parallel",
    "memory",
    "scaling",
    "crowded",
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", type=Path, help="the folder of captured results pages")
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--only", action="append", choices=WORKS)
    args = parser.parse_args()
    with ExitStack() as stack:
        bench = Bench(stack, args.rounds, args.corpus)
        print("| Work | Measured | Target | |\n|---|---|---|---|")
        for name in args.only or WORKS:
            getattr(bench, name)()


if __name__ == "__main__":
    main()

"""Time the installed lsearch beside agent-browser and Playwright's CLI, on one browser."""

import argparse
import threading
import time
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.browser.driver import Endpoint, Listener
from lsearch_tui.browser.drivers import driver_for
from tests.bench import peers, speed_scale
from tests.bench.pages import article_page
from tests.bench.speed_rig import Bench, ratio, row
from tests.support.site import Reply
from tests.support.slow_line import SlowLine

SLOW_PAGES, SLOW_SECONDS = 12, 0.3
DELAY_MS = 100


def trivial(bench):
    search = bench.serve_results(f"https://example.com/{n}" for n in range(10))
    works = (bench.python_start, bench.command("eval", 1), bench.command(*search))
    python, trivial, cached = bench.medians(*works, rounds=bench.rounds * 10, rest=0)
    ratio("`eval 1`", trivial, python, "`python -c pass`")
    ratio("a cached search", cached, python, "`python -c pass`")


def five(bench):
    steps = f"open {bench.article}\nsnapshot\nfill input tide\nclick button\nscreenshot shot.png"
    (bench.folder / "steps").write_text(steps)
    parts = {}

    def total(tool):
        def work():
            parts.setdefault(type(tool).__name__, []).append(tool.five_commands(bench.article))
            return sum(parts[type(tool).__name__][-1])

        return work

    with bench.peer(peers.AgentBrowser) as rival:
        ours, batch, theirs = bench.medians(
            total(bench.lsearch), bench.command("batch", "steps"), total(rival)
        )
    ratio("open, snapshot, fill, click, screenshot", ours, theirs, "agent-browser")
    ratio("the same as one `batch`", batch, theirs, "agent-browser's five")
    with bench.peer(peers.Playwright) as rival:
        (theirs,) = bench.medians(total(rival), rounds=max(3, bench.rounds // 3))
    ratio("the five commands again", ours, theirs, "Playwright's CLI")
    for name, turns in parts.items():
        each = ", ".join(f"{median(step):.0f}" for step in zip(*turns[1:], strict=True))
        row(f"each of the five, {name}", f"{each} ms")


def snapshot(bench):
    with bench.peer(peers.AgentBrowser) as rival:
        tools = (bench.lsearch, rival)
        for tool in tools:
            tool("open", bench.heavy)
        ours, theirs = bench.medians(*(lambda t=t: t.timed(*t.text_snapshot)[0] for t in tools))
        short, long = (len(tool(*tool.text_snapshot)) for tool in tools)
    ratio("snapshot of /heavy", ours, theirs, "agent-browser")
    row("its characters", f"{short:,}, {short / long:.2f}× ({long:,})")


def loading(bench):
    browser = driver_for("chromium").connect(Endpoint(bench.chrome.url), Listener(), Deadline(30))
    page = browser.new_tab(Deadline(30))

    def bare(url):
        began = time.perf_counter()
        page.navigate(url, Deadline(30))
        return (time.perf_counter() - began) * 1000

    loads = [("`read` of /article", bench.article, ("read", bench.article))]
    if bench.corpus:
        capture = (bench.corpus / "bing/read-file-js.html").read_text("utf-8")
        results = bench.site.serve("www.bing.com/search", capture) + "?q=read+file+js"
        search = ("search", "read file js", "--engine", "bing", "--no-cache")
        loads.append(("a fresh search", results, search))
    else:
        row("a fresh search", "not timed: it needs the folder of captured results pages")
    for work, url, args in loads:
        works = (bench.python_start, lambda url=url: bare(url), bench.command(*args))
        python, floor, ours = bench.medians(*works, rounds=bench.rounds * 2)
        ratio(f"{work}, less Python's start", ours - python, floor, "bare navigation")
    browser.close_tab(page.id, Deadline(30))
    browser.disconnect()


def guarded(bench):
    asset = '<img src="/asset/{0}.svg"><link rel=stylesheet href="/asset/{0}.css">'
    body = article_page() + "".join(map(asset.format, range(50)))
    busy = bench.site.serve("busy.example/", body)
    signed_in = Reply(article_page(), headers={"Set-Cookie": "sid=1; HttpOnly"})
    with bench.another("guarded", '[policy]\nmode = "ask-to-send"') as guarded:
        for work, args in {
            "`read` of /article": (bench.article,),
            "the same in a new tab": (bench.article, "--new-tab"),
            "with 100 images and style sheets": (busy,),
            "signed in": (bench.site.serve("mail.example/", signed_in),),
        }.items():
            works = (lambda t=t, a=args: t.timed("read", *a)[0] for t in (guarded, bench.lsearch))
            ours, free = bench.medians(*works, rounds=bench.rounds * 3)
            ratio(f"`ask-to-send`: {work}", ours, free, "`allow`")


def parallel(bench):
    def slowly(request):
        threading.Event().wait(SLOW_SECONDS)
        return f"<title>Tides</title><main><h1>Tide table</h1><p>Page {request.path}.</main>"

    pages = [bench.site.serve(f"/slow/{n}", slowly) for n in range(SLOW_PAGES)]
    index = bench.site.page("".join(f"<a href={url}>Page</a>" for url in pages), "/index")
    search = (*bench.serve_results(pages), "--limit", SLOW_PAGES, "--with-content")
    assert len(bench.lsearch.json(*search)["search"]["contents"]) == SLOW_PAGES
    assert len(bench.lsearch.json("map", index)["pages"]) == SLOW_PAGES + 1
    (bench.folder / "each").write_text("\n".join(f"open {url}" for url in pages))
    works = (bench.command("batch", "each"), bench.command("map", index), bench.command(*search))
    serial, mapped, searched = bench.medians(*works, rounds=max(3, bench.rounds // 3))
    ratio("`map` of 12 slow pages", mapped, serial, "opening each in turn")
    ratio("`--with-content` of them", searched, serial, "opening each in turn")


def polling(bench):
    """The first read of an unknown poll is told apart, since it is the one that waits."""
    bench.site.serve("/state", "[]")
    bench.site.hang("/updates")
    plain, held = (
        bench.command("read", bench.site.serve(f"/{name}-page", article_page() + script))
        for name in ("state", "updates")
        for script in [f"<script>fetch('/{name}?since=' + Date.now())</script>"]
    )
    plain()
    first = held()
    ours, theirs = bench.medians(held, plain)
    ratio("`read` of a page that holds a long poll", ours, theirs, "one whose request is answered")
    ratio("the first such `read`", first, theirs, "the same")


def trips(bench):
    """The time that a slow line adds, in units of its delay."""
    api = bench.site.serve("/api", Reply("[]", type="application/json"))
    for mode in ("allow", "ask-to-send"):
        with closing(SlowLine(bench.chrome.port)) as line:
            url = bench.chrome.url.replace(f":{bench.chrome.port}", f":{line.port}")
            with bench.another(f"far-{mode}", f'[policy]\nmode = "{mode}"', url) as far:
                far("open", bench.article)
                snapshot = far(*far.text_snapshot)
                field, button = (far.ref(snapshot, it) for it in ('"Search', 'button "Like'))
                for work, args in {
                    "`click`": ("click", button),
                    "`fill`": ("fill", field, "tide"),
                    "`type` of 40 characters": ("type", field, "tide" * 10),
                    "`read URL`": ("read", bench.article),
                    "`request`": ("request", api),
                }.items():
                    times = []
                    for line.seconds in (0, DELAY_MS / 1000):
                        times += bench.medians(lambda t=far, a=args: t.timed(*a)[0], rounds=5)
                    row(f"{work} in `{mode}`", f"{(times[1] - times[0]) / DELAY_MS:.1f} trips")


WORKS = {
    work.__name__: work
    for work in (
        *(trivial, five, snapshot, loading, polling, guarded, parallel, trips),
        *(speed_scale.long_text, speed_scale.many_rules, speed_scale.big_table),
        *(speed_scale.animated, speed_scale.memory, speed_scale.scaling, speed_scale.crowded),
    )
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", type=Path, help="the folder of captured results pages")
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--only", action="append", choices=WORKS)
    args = parser.parse_args()
    with ExitStack() as stack:
        bench = Bench(stack, args.rounds, args.corpus)
        print("| Work | Measured |\n|---|---|")
        for name in args.only or WORKS:
            WORKS[name](bench)


if __name__ == "__main__":
    main()

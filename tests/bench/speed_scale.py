"""What large inputs, many tabs and long use cost."""

import json
import time
from statistics import median
from urllib.request import ProxyHandler, Request, build_opener

import psutil

from lsearch_tui.helper.client import HelperClient
from tests.bench.speed_rig import ratio, row
from tests.support.waiting import until

MIB = 2**20
IDLE_AFTER = 10  # seconds


def long_text(bench):
    bench.lsearch("open", bench.site.page("<textarea rows=20></textarea>", "/text"))

    def filling(lines):
        text = "\n".join(f"Line {n} of the harbour log" for n in range(lines))
        return lambda: (
            bench.lsearch("fill", "textarea", "") and bench.command("fill", "textarea", text)()
        )

    ratio("`fill` of 2,000 lines", *bench.medians(filling(2000), filling(200), rounds=5), "200")


def many_rules(bench):
    sites = json.dumps([f"site{n}.example" for n in range(10_000)])
    with bench.another("ruled", f"[policy]\nblock = {sites}") as ruled:
        works = (lambda t=t: t.timed("open", bench.article)[0] for t in (ruled, bench.lsearch))
        ratio("`open` with 10,000 block rules", *bench.medians(*works), "none")
        works = (
            lambda t=t: t.timed("read", bench.article, "--new-tab")[0]
            for t in (ruled, bench.lsearch)
        )
        ratio("`read --new-tab` with them", *bench.medians(*works, rounds=3), "none")


def big_table(bench):
    rows = "".join(f"<tr><td>{n}<td>Vessel {n}<td>{n * 7 % 311} t" for n in range(5000))
    url = bench.site.page(f"<table><tr><th>No<th>Name<th>Load{rows}</table>", "/table")
    times = [bench.command("read", url)() for _ in range(9)][1:]
    ratio("the slowest of eight reads of 5,000 rows", max(times), median(times), "the median")


def animated(bench):
    spinning = (
        "<style>@keyframes turn { to { rotate: 1turn } }</style><button>Like</button>"
        "<div style='animation: turn 1s linear infinite; width: 9em'>Tides</div><p id=clock>"
        "<script>(function draw(t) { clock.textContent = t; requestAnimationFrame(draw) })()"
        "</script>"
    )
    url, browser = bench.site.page(spinning, "/spinning"), psutil.Process(bench.chrome.pid)

    def spent():
        return sum(sum(it.cpu_times()[:4]) for it in [browser, *browser.children(recursive=True)])

    for n in range(5):
        bench.lsearch("--session", f"idle{n}", "open", url)
        bench.lsearch("--session", f"idle{n}", "click", "button")
    time.sleep(IDLE_AFTER)
    before = spent()
    time.sleep(10)
    row("the browser, with five idle, animated tabs", f"{(spent() - before) * 10:.1f}% of a core")
    for n in range(5):
        bench.lsearch("--session", f"idle{n}", "open", "about:blank")


def memory(bench):
    helper = bench.home.helper()

    def mib(*processes):
        return sum(process.memory_info().rss for process in processes) / MIB

    bench.lsearch("open", bench.heavy)
    bench.lsearch("snapshot", "--limit", 5000)
    first = mib(helper)
    workers = f"{mib(*helper.children()):.0f} MiB more in reading workers"
    row("helper after /heavy", f"{first:.0f} MiB ({workers})")
    client = HelperClient("python", env=bench.home.env)
    for _ in range(100):
        client.call("open", {"url": bench.article})
        client.call("snapshot")
        client.call("click", {"element": "button"})
        for n in range(97):
            client.call(*(("eval", {"expression": str(n)}) if n % 4 else ("tabs list",)))
    growth = mib(helper) / first - 1
    row(
        "after 10,000 more commands",
        f"{mib(helper):.0f} MiB, {growth:+.0%}",
    )
    idle = psutil.Process(helper.pid).cpu_percent(10)
    row("helper when idle", f"{idle:.1f}% of a core")


def scaling(bench):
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
            bench.lsearch("open", bench.site.page("".join(map(part.format, range(size)))))
            times += bench.medians(bench.command(*args(size)), rounds=3)
        measured = f"{times[1]:.0f} ms, {times[1] / times[0]:.1f}× ({times[0]:.0f} ms)"
        row(f"{name} of ten times the input", measured)


def crowded(bench):
    def five():
        return sum(bench.lsearch.five_commands(bench.article))

    (alone,) = bench.medians(five)
    opener = build_opener(ProxyHandler({}))
    for _ in range(300):
        opener.open(Request(f"http://127.0.0.1:{bench.chrome.port}/json/new", method="PUT")).close()
    until(lambda: psutil.cpu_percent(1) < 20, 600)
    crowded, listing = bench.medians(five, bench.command("tabs", "list"))
    ratio("the five commands beside 300 tabs", crowded, alone, "with none")
    row("`tabs list` of them", f"{listing:.0f} ms")

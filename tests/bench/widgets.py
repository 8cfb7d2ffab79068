"""Work the editors, sliders and lists of popular libraries, judged by what each would save."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.bench.gauntlet import BROWSERS
from tests.support.other_browsers import Proxy
from tests.support.program import Lsearch
from tests.support.site import Site

SOURCES = Path(__file__).with_name("libraries")
BUILT = Path(sys.prefix, "share", "widget-libraries")
CODE = 'def total(rows):\n    for row in rows:\n\n        yield (row["sum"], [1, 2])\n    return {}'
LONG = "\n".join(f"    line {number} (of many)" for number in range(2000))
SHORT = "\n".join(LONG.split("\n")[:200])
FAILS = object()  # The command must fail, and leave what the step before it left.
EDITING = [
    (("select-text", "#box", "old77"), ...),
    (("insert", "new"), lambda held: "= 76\nnew = 77\nold78" in held and len(held) > 1200),
    (("fill", "#box", CODE), CODE),
    (("fill", "#box", "Meet at the old pier"), "Meet at the old pier"),
    (("type", "#box", " soon\nBring oars"), "Meet at the old pier soon\nBring oars"),
    (("select-text", "#box", "old"), ...),
    (("insert", "north"), "Meet at the north pier soon\nBring oars"),
    (("insert", "ern"), "Meet at the northern pier soon\nBring oars"),
    (("fill", "#box", ""), ""),
    (("fill", "#box", SHORT), SHORT),
    (("fill", "#box", ""), ""),
    (("fill", "#box", LONG), LONG),
]
STEPS = {
    "xterm": [(("type", "#box", "ls -l A.txt"), "ls -l A.txt"), (("fill", "#box", "ls"), FAILS)],
    "slider": [
        *((("fill", "#box", it), it) for it in (24, 12, 638, 1000)),
        (("fill", "#box", 1200), FAILS),
    ],
    "list": [
        *((("select", "#box", it), it) for it in ("Lisbon", "Pier 47", "Pier 47")),
        (("select", "#box", "Bergen"), FAILS),
        (("select", "#box", "Oslo"), "Oslo"),
    ],
    "several": [(("select", "#box", "Oslo", "Pier 9"), "Oslo,Pier 9")] * 2,
}
EDITORS = """monaco monaco-edit-context ace codemirror5 codemirror6 tiptap quill lexical slate draft
    contenteditable textarea xterm""".split()  # noqa: SIM905


def build():
    wanted, installed = (SOURCES / "package.json").read_text(), BUILT / "installed.json"
    shutil.copytree(SOURCES, BUILT, dirs_exist_ok=True)
    if not (installed.exists() and installed.read_text() == wanted):
        flags = ["--silent", "--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--no-fund"]
        subprocess.run(["npm", "install", *flags], cwd=BUILT, check=True)
        installed.write_text(wanted)
    for name in ("editors", "controls"):
        flags = ["--bundle", "--minify", "--log-level=error", "--define:global=window"]
        bundler = ["node_modules/.bin/esbuild", f"{name}.jsx", "--outdir=out", *flags]
        subprocess.run(bundler, cwd=BUILT, check=True)
        (BUILT / f"{name}.html").write_text(
            f"""<!doctype html><meta charset=utf-8><link rel=stylesheet href=out/{name}.css>
            <div id=box style="width:600px;height:300px;margin:30px"></div>
            <script src=out/{name}.js></script>"""
        )


class Files(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def launched(family):
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Site()) as site,
        Proxy(site.tls_port) as proxy,
        closing(Lsearch(Path(folder, "home"))) as lsearch,
    ):
        how = ("--browser", family, "--browser-path", BROWSERS[family](Path(folder), proxy))
        port = () if family == "chromium" else ("--port", 0)
        lsearch.configure("timeout = 60_000")
        try:
            lsearch("launch", *how, *port, "--headless", "--timeout", 120_000)
            yield lsearch
        finally:
            lsearch.run("cleanup", "--kill")


def play(lsearch, name):
    """The faults, and how long each long text took."""
    faults, times = [], []
    held = lsearch("eval", "Promise.resolve(window.ready).then(() => read())")["value"]
    for words, wanted in STEPS.get(name.partition("-")[0], EDITING):
        began = time.monotonic()
        done = lsearch.run("--json", *words)
        if wanted in (SHORT, LONG):
            times.append(f"{wanted.count(chr(10)) + 1} lines in {time.monotonic() - began:.2f} s")
        before, held = held, lsearch("eval", "read()")["value"]
        expected = before if wanted in (FAILS, ...) else wanted
        is_right = expected(held) if callable(expected) else held == expected
        if not is_right or bool(done.returncode) != (wanted is FAILS):
            verdict = "failure" if done.returncode else "FALSE SUCCESS"
            said = json.loads(done.stderr)["error"]["message"] if done.returncode else done.stdout
            faults.append(f"{verdict}: {words!r:.70}: {said:.200}; it holds {held!r:.100}")
    return faults, times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("browser", choices=BROWSERS)
    parser.add_argument("only", nargs="*", help="a part of a widget's name")
    args = parser.parse_args()
    build()
    quoted = (SOURCES / "controls.jsx").read_text().split('"')
    controls = [it for it in quoted if it.startswith(("slider-", "list-", "several-"))]
    names = [it for it in EDITORS + controls if any(part in it for part in args.only or [""])]
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=BUILT))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    failed = 0
    with launched(args.browser) as lsearch:
        for name in names:
            page = "editors" if name in EDITORS else "controls"
            lsearch("open", f"http://127.0.0.1:{server.server_port}/{page}.html?{name}")
            faults, times = play(lsearch, name)
            failed += bool(faults)
            print(f"{'FAIL' if faults else 'pass'} {name}", *times, sep="  ", flush=True)
            print(*(f"    {fault}\n" for fault in faults), sep="", end="")
    print(f"{len(names) - failed} of {len(names)} pass")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())

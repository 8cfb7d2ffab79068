"""How much of real pages an unbudgeted `look` holds, in how many characters, and how soon."""

import os
import re
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from statistics import median

from tests.bench import peers
from tests.bench.pages import article_page, heavy_page
from tests.bench.read_support import PATIENT, browser, connected, corpus, corpus_folder
from tests.support.program import PROGRAM
from tests.support.site import Site

PAGES, ROUNDS = 40, 15
WHOLE = ("look", "--max-tokens", 10_000_000)
# The browser's own idea of what shows, less closed lists' options and boxes of no height that clip.
VISIBLE_TEXT = """[...document.querySelectorAll("body *")].filter((it) => {
  const { overflow, display } = getComputedStyle(it);
  const isShut = overflow !== "visible" && !it.clientHeight && !/^(inline|contents)$/.test(display);
  return isShut || it.matches("select:not([multiple], [size])");
}).forEach((it) => it.style.setProperty("display", "none", "important"))
?? document.body.innerText"""


def words(text):
    return Counter(re.findall(r"\w+", text.casefold()))


def unescaped(look):
    return re.sub(r"\\[nt]", " ", look)


def measure(ours, theirs, url):
    """The share of the visible words, the refs that are missing, and the ratio of characters."""
    ours("open", url, *PATIENT)
    look = ours(*WHOLE, *PATIENT)
    refs = {
        it["ref"]
        for it in ours.json("snapshot", "--limit", 20_000, *PATIENT)["snapshot"]["elements"]
    }
    visible = words(ours.json("eval", VISIBLE_TEXT)["value"])
    theirs("open", url)
    share = (visible & words(unescaped(look))).total() / max(1, visible.total())
    return share, len(refs - set(re.findall(r"@e\d+", look))), len(look) / len(theirs("snapshot"))


def time_ratio(ours, url):
    ours("open", url, *PATIENT)
    turns = [
        [ours.timed(it, *PATIENT)[0] for it in ("look", "snapshot")] for _ in range(ROUNDS + 1)
    ]
    look, snapshot = (median(times) for times in zip(*turns[1:], strict=True))
    return look, snapshot


def main():
    root = corpus_folder(__doc__)
    with (
        browser() as chrome,
        connected(chrome) as home,
        corpus(root) as (_, pages),
        closing(Site()) as site,
        tempfile.TemporaryDirectory() as folder,
    ):
        ours = peers.Lsearch(PROGRAM, folder, home.env)
        env = {"PATH": os.environ["PATH"], "HOME": folder}
        first = sorted(pages.items(), key=lambda it: it[0].id)[:PAGES]
        rival = peers.AgentBrowser(peers.install_peers()[0], Path(folder), env, chrome.port)
        with closing(rival):
            rows = []
            for page, url in first:
                rows.append(row := measure(ours, rival, url))
                print(
                    "{}: {:.1%} of words, {} refs missing, {:.2f}×".format(page.id, *row),
                    flush=True,
                )
        shares, missing, ratios = zip(*rows, strict=True)
        print(f"Words: at least {min(shares):.1%}. Refs missing: {sum(missing)}.")
        print(f"Characters: median {median(ratios):.2f}× agent-browser's snapshot")
        own = {"article": article_page(), "heavy": heavy_page()}
        timed = [(name, site.serve(f"/{name}", html)) for name, html in own.items()]
        for name, url in [*timed, *((page.id, url) for page, url in first[::8])]:
            look, snapshot = time_ratio(ours, url)
            print(f"{name}: {look:.0f} ms, {look / snapshot:.2f}× snapshot ({snapshot:.0f} ms)")


if __name__ == "__main__":
    main()

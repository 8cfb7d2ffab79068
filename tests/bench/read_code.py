"""Count the documentation pages' code blocks that `read` keeps.

The browser's `innerText` of each visible <pre> must equal a fenced block that markdown-it finds in
the output. Blank lines are ignored, since `innerText` doubles some, and so are trailing spaces
and the control characters that no reading has.
"""

from collections import Counter

from markdown_it import MarkdownIt

from lsearch_tui.base.text import printable
from tests.bench.read_support import PATIENT, browser, connected, corpus, corpus_folder

VISIBLE_CODE = """[...document.querySelectorAll("pre")]
  .filter((pre) => pre.checkVisibility({ opacityProperty: true, visibilityProperty: true }))
  .map((pre) => pre.innerText)"""


def trimmed(code):
    return "\n".join(line.rstrip() for line in printable(code).split("\n") if line.strip())


def main():
    folder = corpus_folder(__doc__)
    shown = exact = but_for_spaces = 0
    with corpus(folder) as (_, urls), browser() as chrome, connected(chrome) as lsearch:
        for page, url in urls.items():
            if page.type != "documentation":
                continue
            tokens = MarkdownIt().parse(lsearch.run("read", url, *PATIENT).stdout)
            got = [trimmed(token.content) for token in tokens if token.type == "fence"]
            want = list(filter(None, map(trimmed, lsearch("eval", VISIBLE_CODE)["value"])))
            squeezed = [Counter("".join(code.split()) for code in side) for side in (want, got)]
            shown += len(want)
            exact += (Counter(want) & Counter(got)).total()
            but_for_spaces += (squeezed[0] & squeezed[1]).total()
            for code in Counter(want) - Counter(got):
                print(f"{page.id} differs: {code[:100]!r}")
    print(f"{exact} of {shown} unchanged ({exact / shown:.1%}); {but_for_spaces} but for spaces")


if __name__ == "__main__":
    main()

"""Pages for the tests of seeing and acting. Each has `log(text)`, for whatever happens to it."""

import json

import pytest

from tests.support.sharing import as_new

KIT = """<script>
  const $ = (selector, root = document) => root.querySelector(selector);
  const logged = [];
  const log = (text) => (window === top ? logged.push(text) : top.postMessage(text, "*"));
  addEventListener("message", (event) => logged.push(event.data));
  const shadow = (host, mode, html) => Object.assign(host.attachShadow({mode}), {innerHTML: html});
</script>"""


class Stage:
    def __init__(self, lsearch, site):
        self.lsearch, self.site = lsearch, site
        self.fails = lsearch.fails

    def __call__(self, *args):
        reply = self.lsearch(*args)
        return reply.get("result", reply)

    def fails_in_time(self, *args):
        """For a failure that takes the whole timeout. A loaded machine gets one look within it."""
        return self.fails(*args, "--timeout", 4000)

    def frame(self, path, body, cross_site=False):
        self.site.page(KIT + body, path, title="")
        return self.site.other(path) if cross_site else self.site.url(path)

    def show(self, body, *flags):
        """Open a page and return its elements."""
        self.lsearch("open", self.site.page(f"{KIT}<body>{body}"))
        return self.look(*flags)

    def look(self, *flags):
        self.listing = self.lsearch("snapshot", *flags)["snapshot"]
        self.elements = self.listing["elements"]
        return self.elements

    def element(self, name, within=""):
        """From the last snapshot."""
        found = [e for e in self.elements if e["name"] == name and within in e.get("context", "")]
        assert len(found) == 1, f"{name!r} in {within!r}: {json.dumps(self.elements)}"
        return found[0]

    def ref(self, name, within=""):
        return self.element(name, within)["ref"]

    def eval(self, script):
        return self.lsearch("eval", script)["value"]

    def log(self, at_least=0):
        """What was logged. A frame's messages take a moment, so say how many to expect."""
        return self.eval(
            f"""new Promise((done) => {{
              const look = () => (logged.length >= {at_least} ? done(logged) : setTimeout(look));
              look();
            }})"""
        )


@pytest.fixture(scope="module")
def connected(lasting_lsearch, chrome):
    """One tab for a whole file of tests, each of which opens its own page in it."""
    with as_new(lasting_lsearch, chrome):
        yield lasting_lsearch


@pytest.fixture
def stage(connected, site):
    return Stage(connected, site)

"""Real results pages, through the installed program."""

import json
import re
import zlib
from urllib.parse import urlsplit

import pytest

from tests.support import engines
from tests.support.shared import shared
from tests.support.site import Reply, redirect

CORPUS = shared("corpus/serp")
CAPTURES = json.loads((CORPUS / "manifest.json").read_text("utf-8"))
OFF_TOPIC = ("bing/off-topic-zh.html", "bing/later-page.html")
# What a capture links to is not there, and asking for it all would be most of the work.
SELF_CONTAINED = "default-src data: blob: 'unsafe-inline' 'unsafe-eval'"


def search(lsearch, site, capture, change=lambda html: html):
    address = urlsplit(capture["url"])
    route = address.netloc + address.path
    engines.serve(site, capture["engine"], redirect(capture["url"]))
    html = change((CORPUS / capture["file"]).read_text("utf-8"))
    site.serve(route, Reply(html, headers={"Content-Security-Policy": SELF_CONTAINED}))
    query = capture["query"] or "example"
    return lsearch("search", query, "--engine", capture["engine"], "--pages", 1, "--no-cache")


def scrambled(html):
    def renamed(found):
        return 'class="{}"'.format(
            " ".join(f"c{zlib.crc32(name.encode()):x}" for name in found[1].split())
        )

    return re.sub(r'class="([^"]*)"', renamed, html)


def disguised(html):
    """Nothing is left that an engine's layout could know it by."""
    return re.sub(r' (?:id|class|data-[\w-]+|srcid|tpl)="[^"]*"', "", html)


@pytest.mark.parametrize("engine", engines.ROUTES)
def test_each_capture_gives_its_results_or_its_verdict(lsearch, site, engine):
    for capture in (capture for capture in CAPTURES if capture["engine"] == engine):
        answer, name = search(lsearch, site, capture), capture["file"]
        found = answer["search"]
        kind = {"blocked": "captcha", "consent": "consent"}.get(capture["kind"])
        assert (found["blocked"], found.get("blockedKind")) == (bool(kind), kind), name
        expected = capture["expected"]
        results = [one for one in found["results"] if one["url"] not in capture["optional"]]
        assert [one["title"] for one in results] == [one["title"] for one in expected], name
        for result, label in zip(results, expected, strict=True):
            assert label["url"] in (None, result["url"]) and result["snippet"], name
        assert ("offTopic" in answer["meta"]) == (name in OFF_TOPIC), name
        assert "fallbackReader" not in answer["meta"], name


@pytest.mark.parametrize("change", [scrambled, disguised])
def test_results_outlive_the_markup(lsearch, site, change):
    for capture in CAPTURES:
        if expected := {one["url"] for one in capture["expected"]} - {None}:
            answer = search(lsearch, site, capture, change)
            assert {one["url"] for one in answer["search"]["results"]} >= expected, capture["file"]
            assert ("fallbackReader" in answer["meta"]) == (change is disguised), capture["file"]

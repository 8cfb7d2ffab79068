"""Google. Its class names are generated, so results are known by their structure."""

from urllib.parse import urlsplit

from lsearch_tui.search.engine import Engine, Layout, Parameters, parameters_of
from lsearch_tui.search.filters import Filters

_ADS = "[data-text-ad], #tads, #tadsb, #bottomads"
_SAFE = {"strict": {"safe": "active"}, "off": {"safe": "off"}}
_OWN_CODES = {"he": "iw", "nb": "no", "nn": "no", "jv": "jw", "fil": "tl"}


def _language(filters: Filters) -> Parameters:
    if filters.language == "zh":
        chinese = "zh-TW" if filters.traditional_chinese else "zh-CN"
        return {"hl": chinese, "lr": f"lang_{chinese}"}
    if code := _OWN_CODES.get(filters.language):
        return {"hl": code, "lr": f"lang_{code}"}
    return {"hl": filters.lang, "lr": f"lang_{filters.language}"}


def _unwrap(url: str) -> str | None:
    found = parameters_of(url)
    if urlsplit(url).path == "/url":
        return found.get("url") or found.get("q")
    return found.get("adurl")


def _layout(result: str) -> Layout:
    return Layout(
        result=f"{result}, [data-text-ad] a:has([role=heading])",
        block=".tF2Cxc, [data-text-ad], [data-rpos]",
        snippet=(".VwiC3b", "[data-sncf='1']"),
        filler="a",  # "Read more"
        ad=_ADS,
        # Answers to "People also ask" and packs of posts reuse the markup of results.
        skip=".related-question-pair, [data-q], [data-initq], g-scrolling-carousel,"
        "g-link, #rhs, #m-x-content",
    )


ENGINE = Engine(
    name="google",
    url="https://www.google.com/search?q={query}",
    layouts=(
        _layout("#rso :is(.yuRUbf a, a:has(cite)):has(h3)"),
        _layout(":is(#rso, #search, #main) a:has(h3)"),
    ),
    filters={
        "lang": _language,
        "region": lambda filters: {"gl": filters.region.lower()},
        "freshness": lambda filters: {"tbs": f"qdr:{filters.freshness[0]}"},
        "safesearch": lambda filters: _SAFE.get(filters.safesearch),
    },
    paging=lambda page: {"start": str(10 * (page - 1))},
    next="a#pnnext",
    empty="#botstuff .mnr-c,"
    "#center_col:not(:has(#rso h3)) :is(#botstuff, #topstuff) p[role=heading]",
    captcha="form#captcha-form",
    captcha_url=r"^https?://[^/]+/sorry/",
    consent="form[action*='consent.google.'], #xe7COe",
    consent_url=r"^https://consent\.google\.",
    redirect_path=r"^/(?:url|goto)$",
    ad_url=r"^https?://(?:[^/]+\.)?(?:google\.[a-z.]+/aclk|googleadservices\.com/)",
    unwrap=_unwrap,
    hosts=r"(?:www\.)?google(?:\.com?)?\.[a-z]{2,3}",
)

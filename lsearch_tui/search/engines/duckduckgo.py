"""DuckDuckGo, asked through its HTML site, which needs no scripts. Both sites' pages are read."""

from lsearch_tui.search.engine import Engine, Layout, Parameters, parameters_of
from lsearch_tui.search.filters import Filters

# `kl` takes only these pairs of country and language. A language alone means its first pair.
_LOCALES = """
    us-en uk-en de-de fr-fr es-es it-it nl-nl br-pt cn-zh tw-tzh ru-ru se-sv ar-es au-en at-de be-fr
    be-nl bg-bg ca-en ca-fr ct-ca cl-es co-es hr-hr cz-cs dk-da ee-et fi-fi gr-el hk-tzh hu-hu is-is
    in-en id-en ie-en il-en jp-jp kr-kr lv-lv lt-lt my-en mx-es nz-en no-no pk-en pe-es ph-en pl-pl
    pt-pt ro-ro xa-ar sg-en sk-sk sl-sl za-en es-ca ch-de ch-fr th-en tr-tr us-es ua-uk vn-en
"""
_COUNTRIES = {"GB": "uk", "SA": "xa", "SI": "sl"}
_LANGUAGES = {"ja": "jp", "ko": "kr", "nb": "no"}
_SAFE = {"strict": "1", "moderate": "-1", "off": "-2"}


def _locale(filters: Filters) -> tuple[str, bool]:
    """The nearest locale, the region counting most, and whether it has the language asked for."""
    country = _COUNTRIES.get(filters.region, filters.region.lower())
    language = (
        "tzh" if filters.traditional_chinese else _LANGUAGES.get(filters.language, filters.language)
    )
    local = [pair for pair in _LOCALES.split() if pair.startswith(f"{country}-")]
    spoken = [pair for pair in local or _LOCALES.split() if pair.endswith(f"-{language}")]
    return next(iter(spoken or local), ""), bool(spoken)


def _language(filters: Filters) -> Parameters | None:
    locale, spoken = _locale(filters)
    return {"kl": locale} if spoken else None


def _region(filters: Filters) -> Parameters | None:
    locale, _ = _locale(filters)
    country = _COUNTRIES.get(filters.region, filters.region.lower())
    return {"kl": locale} if locale.startswith(f"{country}-") else None


def _unwrap(url: str) -> str | None:
    found = parameters_of(url)
    if domain := found.get("ad_domain"):
        return f"https://{domain}/"
    return found.get("uddg")


ENGINE = Engine(
    name="duckduckgo",
    url="https://html.duckduckgo.com/html/?q={query}",
    layouts=(
        Layout(
            result="li[data-layout=organic], li[data-layout=ad]",
            link=("a[data-testid=result-title-a]", "h2 a[href]"),
            snippet=("[data-result=snippet]",),
            date="[data-result=snippet] span > span:first-child:not(:last-child)",
            ad="[data-layout=ad]",
        ),
        Layout(
            result="div.result, #links > div",
            link=("h2 a[href]", "a.result__a"),
            snippet=(".result__snippet",),
            date=".result__extras__url > span:last-child",
            ad=".result--ad",
            skip="#zero_click_wrapper",
        ),
    ),
    filters={
        "lang": _language,
        "region": _region,
        "freshness": lambda filters: {"df": filters.freshness[0]},
        "safesearch": lambda filters: {"kp": _SAFE[filters.safesearch]},
    },
    # The last such form is "Next", unless only "Previous" is left, which brings nothing new.
    more="#more-results, :is(.nav-link, #links) form:has([name=s]) [type=submit]",
    empty=".no-results, #links h1",
    captcha=".anomaly-modal__modal, [data-testid=anomaly-modal], form#challenge-form",
    redirect_path=r"^/l/?$",
    ad_url=r"^https?://(?:[^/]+\.)?duckduckgo\.com/y\.js",
    unwrap=_unwrap,
    bangs=True,
    max_query_chars=499,
    hosts=r"(?:(?:www|html|lite|links)\.)?duckduckgo\.com",
)

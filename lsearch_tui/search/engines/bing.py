"""Bing."""

import base64
import time
from urllib.parse import unquote, urljoin, urlsplit

from lsearch_tui.search.engine import Engine, Layout, Parameters, parameters_of
from lsearch_tui.search.filters import DAYS, Filters

_PERIODS = {"day": "ez1", "week": "ez2", "month": "ez3"}


def _language(filters: Filters) -> Parameters:
    if filters.language == "zh":
        return {"setlang": "zh-Hant" if filters.traditional_chinese else "zh-Hans"}
    return {"setlang": filters.lang}


def _region(filters: Filters) -> Parameters:
    market = {"mkt": f"{filters.language}-{filters.region}"} if filters.lang else {}
    return {"cc": filters.region, **market}


def _freshness(filters: Filters) -> Parameters:
    today = int(time.time() // 86400)
    period = _PERIODS.get(filters.freshness, f"ez5_{today - DAYS['year']}_{today}")
    return {"filters": f'ex1:"{period}"'}


def _unwrap(url: str) -> str | None:
    is_result = urlsplit(url).path == "/ck/a"
    data = parameters_of(url).get("u", "")[2 if is_result else 0 :].replace(" ", "+")
    try:
        decoded = base64.urlsafe_b64decode(data + "==").decode()
        return decoded and (urljoin(url, decoded) if is_result else unquote(decoded))
    except ValueError:
        return None


def _layout(result: str) -> Layout:
    return Layout(
        result=f"{result}, li.b_ad > ul > li",
        link=("h2 a[href]", "a[href]:has(h2)"),
        snippet=("p[class*=b_lineclamp]", ".b_caption p", ".b_ad_description"),
        filler=".algoSlug_icon, .b_adSlug",
        ad=".b_ad",
    )


ENGINE = Engine(
    name="bing",
    url="https://www.bing.com/search?q={query}",
    layouts=(
        _layout("#b_results > li.b_algo"),
        _layout("#b_results > li:not([data-tag], .b_ans, .b_ad, .b_no)"),
    ),
    filters={
        "lang": _language,
        "region": _region,
        "freshness": _freshness,
        "safesearch": lambda filters: {"adlt": filters.safesearch},
    },
    unproven=("lang",),  # It sets the language of Bing's own words.
    paging=lambda page: {"first": str(10 * (page - 1) + 1)},
    next="a.sb_pagN[href]",
    empty="#b_results > li.b_no, #b_results > li > h1",
    captcha=".captcha .captcha_header, #turnstile-widget",
    redirect_path=r"^/ck/a$",
    ad_url=r"^https?://(?:[^/]+\.)?bing\.com/acl(?:ic)?k",
    unwrap=_unwrap,
    hosts=r"(?:(?:www\d*|cn|global)\.)?bing\.com",
)

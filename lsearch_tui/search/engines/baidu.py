"""Baidu. Its links cannot be decoded, but each result's `mu` attribute holds the address."""

import time

from lsearch_tui.search.engine import Engine, Layout, Parameters
from lsearch_tui.search.filters import DAYS, Filters


def _freshness(filters: Filters) -> Parameters:
    now = int(time.time())
    return {"gpc": f"stf={now - DAYS[filters.freshness] * 86400},{now}|stftype=1"}


ENGINE = Engine(
    name="baidu",
    url="https://www.baidu.com/s?wd={query}&ie=utf-8",
    layouts=(
        Layout(
            # Source 1599 is the web index. Baidu's own cards wrap theirs in .c-result-content.
            result="#content_left > :is([srcid='1599'], .result:not(:has(> .c-result-content))),"
            "#content_left h3 a[href*='baidu.php?']",
            link=("h3 a[href]", "a[href]:has(h3)"),
            snippet=(
                "[data-module=abstract]",
                "[class*=content-right_]",
                ".c-abstract",
                "[class*=summary-text_]",
            ),
            date="[data-module=abstract] .cos-color-text-minor, .c-color-gray2",
            destination="mu",
            ad="#content_left > :has([data-tuiguang], .ec-tuiguang)",
        ),
    ),
    filters={"freshness": _freshness},
    paging=lambda page: {"pn": str(10 * (page - 1))},
    empty=".content_none .nors, .nors",
    captcha=".passMod_dialog-wrapper",
    captcha_url=r"^https?://wappass\.baidu\.com/",
    redirect_path=r"^/link$",
    ad_url=r"^https?://(?:[^/]+\.)?baidu\.com/baidu\.php",
    hosts=r"(?:www\.)?baidu\.com",
)

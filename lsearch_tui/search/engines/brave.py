"""Brave Search. Its language and region are cookies, and a search does not alter the person's."""

from lsearch_tui.search.engine import Engine, Layout, parameters_of

ENGINE = Engine(
    name="brave",
    url="https://search.brave.com/search?q={query}",
    layouts=(
        Layout(
            result=":is(#results, main) :is([data-type=web], [data-type=ad], #search-ad)",
            link=("a[href]:has(.title)", "a[href]:has(div[title])", "a[href]"),
            title="a :is(.title, div[title])",
            snippet=(".generic-snippet .content", ".snippet-description"),
            ad="[data-type=ad], #search-ad",
            skip="#faq, #discussions, #llm-snippet, #infobox-snippet",
        ),
    ),
    filters={
        "freshness": lambda filters: {"tf": f"p{filters.freshness[0]}"},
        "safesearch": lambda filters: {"safesearch": filters.safesearch},
    },
    unproven=("safesearch",),  # Brave's own setting is a cookie.
    bangs=True,
    max_pages=10,  # Brave takes whoever asks for more for a bot.
    paging=lambda page: {"offset": str(page - 1)},
    empty="#bad-results-info-banner",
    captcha="html:not(:has(#results)) noscript#noscript",
    captcha_url=r"^https://search\.brave\.com/(?:search/)?captcha",
    ad_url=r"^https://search\.brave\.com/a/redirect",
    unwrap=lambda url: parameters_of(url).get("click_url"),
)

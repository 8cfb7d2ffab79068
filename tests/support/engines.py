"""Small results pages in each engine's markup, served from that engine's address."""

import base64
from dataclasses import dataclass
from html import escape
from urllib.parse import quote

ROUTES = {
    "google": "www.google.com/search",
    "bing": "www.bing.com/search",
    "brave": "search.brave.com/search",
    "duckduckgo": "html.duckduckgo.com/html/",
    "baidu": "www.baidu.com/s",
}
_RESULT = {
    "google": '<div><div class="yuRUbf"><a href="{href}"><h3>{title}</h3><cite>{url}</cite></a>'
    '</div>{label}<div class="VwiC3b">{snippet}</div></div>',
    "bing": '<li class="b_algo"><h2><a href="{href}">{title}</a></h2>'
    '<p class="b_lineclamp2">{label}{snippet}</p></li>',
    "brave": '<div data-type="web"><a href="{href}"><div>Site</div><cite>{url}</cite>'
    '<div class="title">{title}</div></a>{label}'
    '<div class="generic-snippet"><div class="content">{snippet}</div></div></div>',
    "duckduckgo": '<div class="result"><h2><a href="{href}">{title}</a></h2>{label}'
    '<a class="result__snippet" href="{href}">{snippet}</a></div>',
    "baidu": '<div class="result" srcid="1599" mu="{stated}"><h3><a href="{href}">{title}</a></h3>'
    '<div class="c-abstract">{snippet}</div>{label}</div>',
}
_LIST = {
    "google": '<div id="rso">{}</div>',
    "bing": '<ol id="b_results">{}</ol>',
    "brave": '<div id="results">{}</div>',
    "duckduckgo": '<div id="links">{}</div>',
    "baidu": '<div id="content_left">{}</div>',
}
EMPTY = {
    "google": '<div id="botstuff"><div class="mnr-c">Ei tuloksia</div></div>',
    "bing": '<ol id="b_results"><li class="b_no">Ei tuloksia</li></ol>',
    "brave": '<div id="results"><div id="bad-results-info-banner">Ei tuloksia</div></div>',
    "duckduckgo": '<div class="result"><span class="no-results">Ei tuloksia</span></div>',
    "baidu": '<div class="content_none"><div class="nors">Ei tuloksia</div></div>',
}
BLOCKED = {
    "google": '<form id="captcha-form"></form>',
    "bing": '<div class="captcha"><div class="captcha_header">Vielä yksi vaihe</div></div>',
    "brave": '<noscript id="noscript">Needs scripts</noscript>',
    "duckduckgo": '<div class="anomaly-modal__modal">Valitse ankat</div>',
    "baidu": '<div class="passMod_dialog-wrapper">请完成下方验证</div>',
}


@dataclass
class Item:
    title: str
    url: str
    snippet: str = "What there is to know about this subject."
    href: str | None = None  # in place of the engine's usual link
    label: str = ""


def items(names, topic="otters"):
    return [Item(f"{topic} {name}", f"https://www.{name}.example/{topic}") for name in names]


def _link(engine, url):
    encoded = base64.urlsafe_b64encode(url.encode()).decode().rstrip("=")
    return {
        "bing": f"https://www.bing.com/ck/a?!&&p=1&u=a1{encoded}",
        "duckduckgo": f"//duckduckgo.com/l/?uddg={quote(url, '')}",
        "baidu": f"http://www.baidu.com/link?url={encoded[::-1]}",
    }.get(engine, url)


def results_page(engine, found, after=""):
    blocks = "".join(
        _RESULT[engine].format(
            title=escape(item.title),
            snippet=escape(item.snippet),
            url=escape(item.url),
            href=escape(item.href or _link(engine, item.url)),
            stated="null" if item.href else escape(item.url),
            label=item.label and f"<span>{item.label}</span>",
        )
        for item in found
    )
    return f"<!doctype html><title>{engine}</title>{_LIST[engine].format(blocks)}{after}"


def serve(site, engine, answer):
    """Answer every search with these items, or with anything that `site.serve` takes."""
    site.serve(ROUTES[engine], results_page(engine, answer) if isinstance(answer, list) else answer)


def asked(site, engine):
    host, _, path = ROUTES[engine].partition("/")
    return site.seen(f"/{path}", host)

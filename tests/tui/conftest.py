import pytest

from tests.support.site import Reply

SHOP = """<h1>Tea shop</h1><p>Leaves from every hill, sent on the day that you order them.
<form action=/order method=post><label>Name <input name=name></label>
<label>Password <input name=word type=password></label>
<label>Tea <select name=tea><option>Assam<option>Sencha</select></label>
<label><input name=gift type=checkbox> Gift</label><button id=order>Place order</button></form>
<button id=empty onclick="confirm('Empty the basket?') && fetch('/emptied')">Empty</button>"""


@pytest.fixture
def shop(site):
    site.page("<h1>Thank you</h1><a href=/shop>More tea</a>", "/order", "Thanks")
    return site.page(SHOP, "/shop", "Tea shop")


@pytest.fixture
def engines(lsearch, site):
    """Makes the default engines those given, each as its (title, address) results or a route."""

    def declare(**answers):
        config = f'[search]\nspacing_ms = 0\nengine = "{",".join(answers)}"\n'
        for name, answer in answers.items():
            if isinstance(answer, list):
                hits = (
                    f"<li><a href='{url}'><h3>{title}</h3></a><p>On tea" for title, url in answer
                )
                answer = Reply(f"<title>{name}</title><ul>{''.join(hits)}</ul>")
            address = site.serve(f"{name}.example/s", answer)
            config += f'[engines.{name}]\nurl = "{address}?q={{query}}"\nresult = "li"\n'
        lsearch.configure(config)

    return declare

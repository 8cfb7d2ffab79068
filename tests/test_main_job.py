from tests.support import engines


def test_search_read_snapshot_fill_click_through_the_installed_program(lsearch, site):
    shop = site.page(
        "<main><h1>Almanac</h1><p>Forty harbours.</p><form action=/order>"
        "<label>Berth <input name=berth></label><button>Order</button></form></main>",
        "/shop",
    )
    site.page("Thank you", "/order")
    engines.serve(site, "google", [engines.Item("Tide almanac", shop)])

    (result,) = lsearch("tide", "almanac")["search"]["results"]
    assert "Forty harbours." in lsearch("read", result["url"])["page"]["text"]
    refs = {e["name"]: e["ref"] for e in lsearch("snapshot")["snapshot"]["elements"]}
    assert refs == {"Berth": "@e1", "Order": "@e2"}
    lsearch("fill", refs["Berth"], "12")
    clicked = lsearch("click", refs["Order"])["result"]

    assert clicked["navigation"]["url"] == site.url("/order?berth=12")
    assert [request.query for request in site.seen("/order")] == [{"berth": "12"}]
    assert lsearch.fails("click", refs["Order"])["code"] == "stale_ref"

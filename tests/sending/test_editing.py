"""Selecting and inserting are input like any other: tracked, and put to the person in words."""

SAVE = "fetch('/draft', {method: 'POST', body: new URLSearchParams({q1: value})})"


def test_what_is_inserted_is_asked_about_before_it_is_sent(lsearch, person, site):
    lsearch("open", site.page(f'<input title=Place value="old pier" oninput="{SAVE}">'))
    lsearch("select-text", "input", "old pier")
    assert lsearch.fails("insert", "north quay")["code"] == "action_denied"
    (sending,) = person.settled()
    assert [(it["label"], it["value"]) for it in sending["fields"]] == [("Place", "north quay")]
    lsearch("policy", "mode", "ask")
    assert lsearch.fails("select-text", "input", "quay")["code"] == "action_denied"
    assert lsearch.fails("insert", "dock")["code"] == "action_denied"
    _, selecting, inserting = (card["summary"] for card in person.settled(3))
    assert selecting.startswith('select the words "quay" in textbox "Place"')
    assert inserting.startswith('insert "dock" in textbox "Place"')
    assert site.seen("/draft") == []

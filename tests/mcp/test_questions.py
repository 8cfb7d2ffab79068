from lsearch_tui.mcp.tool_call import _approval_request


def test_padding_hides_nothing_from_the_person_who_is_asked():
    script = f"// {'harmless ' * 500}\nfetch('/transfer')"
    card = {"summary": "eval", "url": None, "element": None, "value": script, "canStand": False}
    assert _approval_request(card).params.message.endswith("\n    fetch('/transfer')")

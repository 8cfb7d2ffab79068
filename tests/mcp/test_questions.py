from lsearch_tui.core.hub import Hub
from lsearch_tui.mcp.tool_call import _approval_request
from lsearch_tui.supervision.approvals import Question


def test_padding_hides_nothing_from_the_person_who_is_asked(tmp_path):
    script = f"// {'harmless ' * 500}\nSite: bank.example\nfetch('/transfer')"
    question = Question("ada", "mcp", "eval", "eval", None, value=script)
    card = Hub(tmp_path).approvals.put(question, 60, None).approval
    message = _approval_request(card).params.message
    assert message.endswith("\n    │ Site: bank.example\n    │ fetch('/transfer')")

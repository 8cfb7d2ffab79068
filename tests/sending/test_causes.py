"""Whose input a request is put down to, when agents work in several tabs of one site."""

import math
from types import SimpleNamespace

import pytest

from lsearch_tui.browser.request_hook import PausedRequest, Sender
from lsearch_tui.catalogue.declarations import Effect
from lsearch_tui.supervision.held import Attendant
from lsearch_tui.supervision.inputs import Input, Inputs
from lsearch_tui.supervision.send_rules import Sending

PAGE, OTHER = "https://a.example/one", "https://a.example/two"


def cause_after(first, second):
    inputs = Inputs()
    inputs.add("one", first)
    inputs.add("two", second)
    request = PausedRequest("https://a.example/send", "POST", "fetch", False, {})
    request.sender = Sender(("one",), PAGE, 1)
    return inputs.cause_of(request)


@pytest.mark.parametrize("traits", [{}, {"is_running": False}, {"link": f"{PAGE}/7"}])
def test_an_agents_write_is_not_put_down_to_another_agent(traits):
    click = Input("click", PAGE, session="ada", **traits)
    allowed = Input("eval", OTHER, session="bo", covered_until=math.inf)
    assert cause_after(click, allowed) is click


@pytest.mark.parametrize(
    "traits",
    [
        {"session": "bo"},
        {"session": "ada", "is_running": False, "at": -math.inf},
        {"session": "ada", "covered_until": math.inf},
    ],
)
def test_otherwise_tabs_of_a_site_may_hand_each_other_work(traits):
    first, second = Input("click", PAGE, **traits), Input("click", OTHER, session="bo")
    assert cause_after(first, second) is second


def test_what_a_page_sends_as_it_is_left_stays_with_its_own_agent():
    def from_document(number):
        request = PausedRequest("https://a.example/send", "POST", "fetch", False, {})
        request.sender = Sender(("one",), PAGE, number)
        return request

    inputs = Inputs()
    inputs.add("one", click := Input("click", PAGE, session="ada"))
    inputs.note_leaving(from_document(1), is_opened=True)
    inputs.add("two", others := Input("click", OTHER, session="bo"))
    assert inputs.cause_of(from_document(1)) is click
    assert inputs.cause_of(from_document(2)) is others


@pytest.mark.parametrize("cause", [None, Input("click", PAGE)], ids=["its own", "a click's"])
def test_a_command_that_loads_a_page_does_not_answer_for_an_earlier_form(cause):
    opening = Attendant(SimpleNamespace(effect=Effect.NAVIGATES), print)
    form = Sending(
        PausedRequest("https://a.example/send", "POST", "document", True, {}), cause, [], []
    )
    assert opening.caused(SimpleNamespace(sending=form)) is (cause is None)

"""Calls that wait long for the person. The server runs in this process, with little patience."""

import asyncio
import contextlib

import mcp
import pytest
from mcp import types
from mcp.server import Server

from lsearch_tui.mcp import running_calls
from lsearch_tui.mcp.workspace import Workspace
from tests.support.mcp import YES, refusal, shop, text_of, use, wire
from tests.support.supervisor import Supervisor
from tests.support.waiting import until

CLICK = {"action": "click", "element": "button"}
SIGN_IN = {"action": "handoff", "value": "Please sign in"}


@pytest.fixture
def connect(lsearch, monkeypatch):
    monkeypatch.setattr(running_calls, "ANSWER_SECONDS", 0.2)
    monkeypatch.setattr(running_calls, "_LOOK_EVERY", 0.02)
    calls = running_calls.RunningCalls(workspace := Workspace({"timeout": 60_000}, lsearch.env))

    async def no_tools(*_):
        return types.ListToolsResult(tools=[])

    def client(era, **callbacks):
        server = Server("lsearch", on_call_tool=calls.call_tool, on_list_tools=no_tools)
        return mcp.Client(server, mode=era, **callbacks)

    client.ended = lambda: asyncio.to_thread(until, lambda: not calls.any_waiting)
    with contextlib.closing(workspace):
        yield client


async def outcome(client, steps):
    """As a model would get it, by sending the call again for as long as it is told to."""
    while "still_waiting" in text_of(
        result := await client.call_tool("interact", {"steps": steps})
    ):
        pass
    return result


async def test_a_held_write_is_taken_up_and_sent_once(connect, lsearch, site):
    steps = [{"action": "open", "value": shop(site)}, CLICK]
    with Supervisor(lsearch) as person:
        async with connect("auto") as client:
            for sent in (steps, steps, [CLICK]):
                error = await refusal(client, "interact", steps=sent, why=str(len(sent)))
                assert error["code"] == "still_waiting"
            assert "This call was not run" in error["message"]
            assert not site.seen("/order")
            person.call("approvals allow", {"id": person.card()["id"]})
            await connect.ended()
            assert "Thanks" in text_of(await use(client, "look"))
            done = (await use(client, "interact", steps=steps)).structured_content
            assert (done["done"], done["earlierCall"][:21]) == (2, "Nothing was run again")
            assert (len(site.seen("/shop")), len(site.seen("/order"))) == (1, 1)

            # A model that puts it in other words hears first that it has been done.
            person.wait_for(lambda: not person.state["approvals"])
            await refusal(client, "interact", steps=steps)
            person.call("approvals allow", {"id": person.card()["id"]})
            await connect.ended()
            other = await client.call_tool("interact", {"steps": [CLICK]})
            assert other.structured_content["error"]["code"] == "not_run"
            assert "Did 2 of 2 steps" in other.structured_content["earlierCall"]
            assert len(site.seen("/order")) == 2


async def test_a_form_that_the_person_is_slow_to_answer_still_counts(connect, site):
    asked, has_read = [], asyncio.Event()

    async def answer(context, params):
        asked.append(params)
        await has_read.wait()
        return YES

    steps = [{"action": "open", "value": shop(site)}, CLICK]
    async with connect("legacy", elicitation_callback=answer) as client:
        while not asked:
            assert (await refusal(client, "interact", steps=steps))["code"] == "still_waiting"
        has_read.set()
        assert not (await outcome(client, steps)).is_error
    assert (len(asked), len(site.seen("/order"))) == (1, 1)


async def test_a_handoff_is_taken_up_and_asked_for_once(connect, lsearch):
    async with connect("auto") as client:
        for _ in range(2):
            assert (await refusal(client, "interact", steps=[SIGN_IN]))["code"] == "still_waiting"
        assert lsearch("handoff", "done")["finished"] == 1
        assert not (await outcome(client, [SIGN_IN])).is_error
    assert not lsearch("status")["status"]["paused"]


def test_a_client_that_leaves_takes_neither_the_pause_nor_the_tab_from_the_person(lsearch):
    with Supervisor(lsearch) as person, wire(lsearch) as server:
        server.begin("interact", steps=[SIGN_IN])
        (handoff,) = person.wait_for(lambda: person.state["handoffs"])
        server.process.stdin.close()
        assert server.process.wait() == 0

        def is_open():
            return handoff["targetId"] in [
                it["targetId"] for it in person.call("tabs list")["tabs"]
            ]

        assert lsearch("status")["status"]["paused"]
        assert is_open()
        person.call("handoff done")
        until(lambda: not is_open())

"""A whole task by two clients that we did not write, on both protocol versions."""

import asyncio
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from mcp import types

from lsearch_tui.helper.client import HelperClient
from tests.support.mcp import ERAS, YES, connect, refusal, shop, text_of, use
from tests.support.program import PROGRAM

TYPESCRIPT = Path(__file__).with_name("typescript")
ORDER = [
    {"action": "fill", "element": "input", "value": "Ada"},
    {"action": "click", "element": "button"},
]


def orders(site):
    return [request.body for request in site.seen("/order")]


def answering(*answers):
    """An elicitation callback that gives these in turn, and the questions that it was asked."""
    asked = []

    async def answer(context, params):
        asked.append(params)
        given = answers[min(len(asked), len(answers)) - 1]
        return types.ElicitResult(action=given) if isinstance(given, str) else given

    return answer, asked


def saying(*answers):
    """A sampling callback that gives these in turn, and the prompts that it was given."""
    prompts = []

    async def model(context, params):
        content = types.TextContent(type="text", text=answers[len(prompts)])
        prompts.append(params.messages[0].content.text)
        return types.CreateMessageResult(role="assistant", content=content, model="scripted")

    return model, prompts


@pytest.mark.parametrize("era", ERAS)
async def test_the_python_sdk_samples_and_orders_with_approval_from_a_workbench(lsearch, site, era):
    shop(site)
    person, allowed = HelperClient("workbench", env=lsearch.env), {}

    def hear(event):
        for approval in event["state"]["approvals"] if event["type"] == "state" else ():
            if allowed.setdefault(approval["id"], approval) is approval:
                person.call("approvals allow", {"id": approval["id"]})

    answer, asked = answering("decline")
    model, prompts = saying('Here:\n```json\n{"day": "Tuesday"}\n```', "I would rather not.")
    async with connect(
        lsearch, era, elicitation_callback=answer, sampling_callback=model
    ) as client:
        assert client.protocol_version == ERAS[era]
        found = await use(client, "search", query="otters")
        url = found.structured_content["search"]["results"][0]["url"]
        assert "delivered by Tuesday" in text_of(await use(client, "read", url=url))
        for method, filled in (("sampling", {"day": "Tuesday"}), ("dom", None)):
            told = (await use(client, "data", schema={"day": "string"})).structured_content
            assert (told["method"], told.get("filled")) == (method, filled)
        assert re.search("<untrusted-page-content.*Tuesday", prompts[0], re.DOTALL)
        field, button = re.findall(r"@e\d+", text_of(await use(client, "snapshot")))
        steps = [{**ORDER[0], "element": field}, {**ORDER[1], "element": button}]
        workbench = person.supervise(hear, lambda error: None)
        try:
            done = await use(client, "interact", steps=steps)
        finally:
            workbench.close()
    assert "+ Thanks for your order" in text_of(done)
    assert orders(site) == [b"Ada"]
    assert [one["request"] for one in allowed.values()] == ["POST /order"]
    assert all(one["session"].startswith("Test-Client-") for one in allowed.values())
    assert not asked


@pytest.fixture(scope="module")
def typescript_client():
    folder = Path(sys.prefix, "share", "mcp-typescript")
    wanted, installed = (TYPESCRIPT / "package.json").read_text(), folder / "installed.json"
    if not (installed.exists() and installed.read_text() == wanted):
        if not shutil.which("npm"):
            pytest.skip("npm is not installed")
        shutil.copytree(TYPESCRIPT, folder, dirs_exist_ok=True)
        flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--engine-strict"]
        flags += ["--fetch-retries=0", "--fetch-timeout=30000"]
        done = subprocess.run(
            ["npm", "install", *flags], cwd=folder, capture_output=True, text=True
        )
        if done.returncode:
            pytest.skip(f"npm cannot install the TypeScript SDK: {done.stderr[:300]}")
        installed.write_text(wanted)
    return shutil.copy(TYPESCRIPT / "client.mjs", folder)


@pytest.mark.parametrize("version", ERAS.values())
def test_the_typescript_sdk_orders_with_approval_from_outside(
    lsearch, site, typescript_client, version
):
    shop(site)
    command = ["node", typescript_client, version, PROGRAM]
    told = json.loads(subprocess.check_output(command, env=lsearch.env, cwd=lsearch.cwd))
    assert told["spoken"] == version
    assert "delivered by Tuesday" in told["read"]["content"][0]["text"]
    assert "+ Thanks for your order" in told["interact"]["content"][0]["text"]
    assert len(told["questions"]) == 1
    assert orders(site) == [b"Ada"]
    assert told["failed"]["structuredContent"]["error"]["code"] == "site_blocked"


@pytest.mark.parametrize("era", ERAS)
async def test_the_person_answers_through_the_client(lsearch, site, era):
    broken = types.ErrorData(code=types.INTERNAL_ERROR, message="No screen")
    remember = types.ElicitResult(action="accept", content={"allow": True, "remember": True})
    answer, asked = answering(YES, "decline", "cancel", broken, remember)
    opening = {"action": "open", "value": shop(site)}
    async with connect(lsearch, era, elicitation_callback=answer) as client:
        assert (await use(client, "status")).structured_content["policy"]["mode"] == "ask-to-send"
        await use(client, "interact", steps=[opening, *ORDER])
        assert all(it in asked[0].message for it in ("Name [body]: Ada", 'button "Order"'))
        result = await client.call_tool("interact", {"steps": ORDER})
        assert result.structured_content["error"]["code"] == "action_denied"
        assert (result.structured_content["done"], len(asked)) == (1, 2)
        assert (await refusal(client, "interact", steps=ORDER))["code"] == "action_denied"
        if era == "legacy":  # On the other, the client's own failure ends its call.
            assert (await refusal(client, "interact", steps=ORDER))[
                "code"
            ] == "approval_unavailable"
            await use(client, "interact", steps=[ORDER[1], ORDER[1]])
    assert orders(site) == [b"Ada"] * (3 if era == "legacy" else 1)


async def test_only_a_ticked_box_approves(lsearch, site):
    forms = [None, {"remember": True}, {"allow": "true"}, {"allow": False}]
    answer, asked = answering(*(types.ElicitResult(action="accept", content=it) for it in forms))
    steps = [{"action": "open", "value": shop(site)}, ORDER[1]]
    async with connect(lsearch, elicitation_callback=answer) as client:
        codes = [(await refusal(client, "interact", steps=steps))["code"] for _ in forms]
    assert codes == ["approval_unavailable"] * 3 + ["action_denied"]
    assert [it.requested_schema["required"] for it in asked] == [["allow"]] * 4
    assert not orders(site)


async def test_an_answer_is_good_for_one_round_of_its_own_call(lsearch, site):
    answer, asked = answering(YES)
    arguments = {"steps": [{"action": "open", "value": shop(site)}, ORDER[1]]}
    async with connect(lsearch, elicitation_callback=answer) as client:
        call = client.session.call_tool
        first = await call("interact", arguments, allow_input_required=True)
        yes = dict.fromkeys(first.input_requests, YES)
        again = {"input_responses": yes, "request_state": first.request_state}
        assert (await call("interact", {"steps": ORDER}, **again)).is_error
        assert not (await call("interact", arguments, **again)).is_error
        assert (await call("interact", arguments, **again)).is_error
        assert (len(site.seen("/shop")), len(orders(site))) == (1, 1)

        many = await client.call_tool("interact", {"steps": [ORDER[1]] * 11})
        assert many.structured_content["error"]["code"] == "approval_unavailable"
        assert many.structured_content["done"] == len(asked) == len(orders(site)) - 1 == 9

        await asyncio.to_thread(lsearch, "policy", "lock", stdin="open sesame\n")
        try:
            assert (await refusal(client, "interact", steps=ORDER))[
                "code"
            ] == "approval_unavailable"
        finally:
            lsearch("policy", "unlock", "--passphrase-stdin", stdin="open sesame\n")
        assert len(asked) == 9

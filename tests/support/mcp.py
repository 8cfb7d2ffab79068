"""`lsearch mcp` as clients meet it: through the Python SDK, or as bare lines of JSON."""

import contextlib
import json
import subprocess

import mcp
from mcp import types

from tests.support import engines
from tests.support.program import PROGRAM

# The SDK's modes, and the protocol version that each speaks.
ERAS = {"auto": "2026-07-28", "legacy": "2025-11-25"}
SERVER = ["mcp", "--timeout", "60000"]
YES = types.ElicitResult(action="accept", content={"allow": True})
SHOP = """
<h1>Otter shop</h1><p>Otters for every river, delivered by Tuesday.</p>
<label>Name <input></label> <button onclick="order()">Order</button> <p id=said></p>
<script>
function order() {
  const request = new XMLHttpRequest();
  request.open("POST", "/order", false);
  request.send(document.querySelector("input").value);
  said.textContent = "Thanks for your order";
}
</script>"""


def shop(site):
    """A page whose button posts to /order, and a search that finds it."""
    url = site.page(SHOP, "/shop", title="Otter shop")
    site.serve("/order", "ok")
    engines.serve(site, "google", [engines.Item("Otters for sale", url), *engines.items("abcd")])
    return url


def connect(program, era="auto", *flags, env=None, **callbacks):
    server = mcp.StdioServerParameters(
        command=PROGRAM, args=[*SERVER, *flags], env={**program.env, **(env or {})}, cwd=program.cwd
    )
    name = types.Implementation(name="Test Client", version="1")
    return mcp.Client(server, mode=era, client_info=name, **callbacks)


def text_of(result):
    return "\n".join(block.text for block in result.content if block.type == "text")


async def use(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, text_of(result)
    return result


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error, text_of(result)
    error = result.structured_content["error"]
    assert error["code"] in text_of(result)
    assert error["hint"] in text_of(result)
    return error


class Wire:
    """Every line that it reads must be JSON-RPC."""

    def __init__(self, process):
        self.process, self._sent = process, 0
        client = {"name": "wire", "version": "1"}
        hello = {"protocolVersion": ERAS["legacy"], "capabilities": {}, "clientInfo": client}
        self.reply(self.send("initialize", hello))
        self.notify("notifications/initialized")

    def write(self, line):
        self.process.stdin.write(line.encode() + b"\n")
        self.process.stdin.flush()

    def notify(self, method, params=None, **more):
        self.write(json.dumps({"jsonrpc": "2.0", "method": method, "params": params or {}, **more}))

    def send(self, method, params=None):
        self._sent += 1
        self.notify(method, params, id=self._sent)
        return self._sent

    def begin(self, tool, **arguments):
        return self.send("tools/call", {"name": tool, "arguments": arguments})

    def messages(self):
        for line in self.process.stdout:
            message = json.loads(line.decode())
            assert message["jsonrpc"] == "2.0"
            yield message

    def reply(self, number):
        return next(message for message in self.messages() if message.get("id") == number)

    def use(self, tool, **arguments):
        return self.reply(self.begin(tool, **arguments))["result"]


@contextlib.contextmanager
def wire(program, *flags, env=None, stderr=None):
    with subprocess.Popen(
        [PROGRAM, *SERVER, *flags],
        env={**program.env, **(env or {})},
        cwd=program.cwd,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
    ) as process:
        try:
            yield Wire(process)
        finally:
            process.kill()

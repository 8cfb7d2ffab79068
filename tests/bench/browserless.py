"""Two config folders work at once in a real browserless, whose browsers reach only loopback."""

import json
import os
import shutil
import subprocess
import tempfile
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

from tests.bench import app_servers
from tests.support.browsers import confined_chromium
from tests.support.keyring import running_keyring
from tests.support.program import Lsearch
from tests.support.site import Reply, Site
from tests.support.supervisor import Answering
from tests.support.waiting import until

TOKEN = "tok-5c1e9a7f3b2d"
HOUR_MS = 3_600_000
_PACKAGE = "app/node_modules/@browserless.io/browserless"
_PAGE = """<main><h1>Desk of {name}</h1><p>Cookies: {cookies}.</p>
<form method=post action=/sent enctype=multipart/form-data>
<label>Note <input name=note></label><label>File <input type=file name=file></label>
<button>Send</button><button formtarget=_blank>In a new tab</button></form>
<a href=/report>Report</a>
<button onclick="window.open('/sender?who={name}')">From a popup</button>
<button onclick="document.body.append(Object.assign(document.createElement('iframe'),
  {{src: '{other}/sender?who={name}'}}))">From a frame</button>
<button onclick="new Worker('/sender.js')">From a worker</button></main>"""
_SEND = "fetch('/sent', {method: 'POST', body: 'unasked'})"
_FILE = bytes(range(256)) * 8192


class Browserless:
    path = f"/sessions?token={TOKEN}"

    @staticmethod
    def install(home):
        conda = ("micromamba", "create", "-y", "-q", "-p", home, "-c", "conda-forge")
        app_servers.run(*conda, "nodejs=24")
        quiet = ("--silent", "--no-audit", "--no-fund", "--ignore-scripts", "--omit=optional")
        # It looks for its dependencies in its own folder.
        quiet += ("--install-strategy=shallow",)
        package = ("--prefix", home / "app", "@browserless.io/browserless@2.42.0")
        env = os.environ | {"PATH": f"{home}/bin:{os.environ['PATH']}"}
        app_servers.run(home / "bin/npm", "install", *quiet, *package, env=env)
        # It will not start with a route whose browser is missing.
        for absent in ("chrome", "edge", "firefox", "webkit"):
            shutil.rmtree(home / _PACKAGE / "build/routes" / absent)

    @staticmethod
    def start(home, data, port):
        node, package = home / "bin/node", home / _PACKAGE
        env = {"PATH": os.defpath, "HOME": str(data), "TMPDIR": str(data)}
        # It runs whatever stands where Playwright would have put its own Chromium.
        where = [node, "-p", "require('playwright-core').chromium.executablePath()"]
        program = Path(subprocess.check_output(where, cwd=package, env=env, text=True).strip())
        program.parent.mkdir(parents=True)
        program.symlink_to(confined_chromium(data))
        env |= {"HOST": "127.0.0.1", "PORT": str(port), "TOKEN": TOKEN}
        return ["env", "-C", package, node, "build/index.js"], {"env": env}


def browsers_in(url):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(url + Browserless.path, timeout=60) as reply:
        return len({it["browserId"] for it in json.load(reply)})


class Desk:
    """One config folder, with a site of its own, which judges what was done."""

    def __init__(self, name, lsearch, site):
        self.name, self._lsearch, self._site, self._said = name, lsearch, site, []
        site.serve("/", self._page)
        site.serve("/sent", "<title>Sent</title>Thank you")
        site.serve("/sender", f"<script>{_SEND}</script>")
        site.serve("/sender.js", Reply(_SEND, type="text/javascript"))
        saved = {"Content-Disposition": "attachment; filename=report.bin"}
        site.serve("/report", Reply(_FILE, type="application/octet-stream", headers=saved))

    def _page(self, request):
        cookies = request.headers.get("cookie", "none")
        page = _PAGE.format(name=self.name, cookies=cookies, other=self._site.other(""))
        return Reply(page, headers={"Set-Cookie": f"{self.name}=here"})

    def __call__(self, *words):
        self._said.append(self._lsearch(*words, "--timeout", 90_000))
        return self._said[-1]

    def fails(self, *words):
        self._said.append(self._lsearch.fails(*words))
        return self._said[-1]

    def sent(self):
        return [it.body for it in self._site.seen("/sent")]

    def look_and_read(self):
        assert "Cookies: none." in self("read", self._site.url())["page"]["text"]
        self("open", self._site.url())
        assert f"Cookies: {self.name}=here." in json.dumps(self("look"))

    def fill_upload_and_click(self):
        (self._lsearch.cwd / "given.bin").write_bytes(_FILE)
        self("fill", 'textbox "Note"', f"From {self.name}")
        self("upload", "[type=file]", "given.bin")
        self("click", 'button "Send"')
        (body,) = self.sent()
        assert f"From {self.name}".encode() in body
        assert _FILE in body
        assert "Thank you" in self("read")["page"]["text"]

    def download_and_screenshot(self):
        self("open", self._site.url())
        self("download", 'link "Report"', "taken.bin")
        assert (self._lsearch.cwd / "taken.bin").read_bytes() == _FILE
        self("screenshot", "page.png")
        assert (self._lsearch.cwd / "page.png").read_bytes().startswith(b"\x89PNG")

    def ask_to_send(self):
        """Its own Puppeteer also attaches to each new tab, frame and worker, and lets it run."""
        self("policy", "mode", "ask-to-send")
        ways = ("Send", "In a new tab", "From a popup", "From a frame", "From a worker")
        with Answering(self._lsearch) as person:
            for person.answer, way in ((it, way) for way in ways for it in ("deny", "allow")):
                cards, sent = len(person.cards), len(self.sent())
                self("open", self._site.url())
                self._lsearch.run("click", f'button "{way}"')
                person.settled(cards + 1)
                sent += person.answer == "allow"
                self._site.wait_for("/sent", sent)
                self("sessions", "close", "default")
                assert len(self.sent()) == sent, (way, person.answer)

    def disconnect_and_reconnect(self):
        self("disconnect")
        assert self.fails("look")["code"] == "browser_disconnected"
        self("connect")
        assert "Cookies: none." in self("read", self._site.url())["page"]["text"]

    def keep_the_token_secret(self):
        for words in ("status", "doctor", "journal", "profile list", "config get"):
            self(*words.split())
        assert TOKEN not in json.dumps(self._said)
        files = [it for it in self._lsearch.home.rglob("*") if it.is_file()]
        assert any(it.name == "journal.sqlite" for it in files)
        assert [it for it in files if TOKEN.encode() in it.read_bytes()] == []

    def run_out_of_time(self, address):
        """With no `timeout`, browserless ends the connection after 30 s, as a form waits."""
        self("connect", address)
        self("open", self._site.url())
        with Answering(self._lsearch, None) as person:
            error = self.fails("click", 'button "Send"')
            assert len(person.cards) == 1
        assert error["code"] == "browser_disconnected", error
        assert self("status")["status"]["state"] == "disconnected"


def trial(url, ada, bo):
    def both(step):
        with ThreadPoolExecutor() as pool:
            list(pool.map(step, (ada, bo)))
        print(f"done: {step.__name__.replace('_', ' ')}", flush=True)

    socket = f"{url.replace('http', 'ws')}?token={TOKEN}"
    refusal = ada.fails("connect", f"{socket}-wrong")
    assert "token" in refusal["hint"], refusal
    ada("connect", f"{socket}&timeout={HOUR_MS}")
    bo("connect", f"{url}?timeout={HOUR_MS}", "--header", f"Authorization: Bearer {TOKEN}")
    assert browsers_in(url) == 2
    both(Desk.look_and_read)
    both(Desk.fill_upload_and_click)
    both(Desk.download_and_screenshot)
    both(Desk.ask_to_send)
    both(Desk.disconnect_and_reconnect)
    sent = ada.sent()
    ada.run_out_of_time(socket)
    bo("disconnect")
    until(lambda: browsers_in(url) == 0)
    assert ada.sent() == sent
    print("done: run out of time with a form held")
    both(Desk.keep_the_token_secret)


def main():
    with ExitStack() as cleanup:
        enter = cleanup.enter_context
        folder = Path(enter(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        keyring, desks = enter(running_keyring(folder)), []
        url, _ = enter(app_servers.running(Browserless))
        for name in ("ada", "bo"):
            lsearch = enter(closing(Lsearch(folder / name)))
            lsearch.env |= keyring
            desks.append(Desk(name, lsearch, enter(closing(Site()))))
        trial(url.removesuffix(Browserless.path), *desks)


if __name__ == "__main__":
    main()

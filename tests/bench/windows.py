"""Uses lsearch for Windows under Wine, with Linux's Chromium as its browser."""

import json
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
import tty
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from tests.bench import wine
from tests.reading.samples import pdf_with
from tests.support import engines
from tests.support.browsers import confined_chromium, start_chrome
from tests.support.mcp import Wire
from tests.support.program import error_of, result_of
from tests.support.site import Reply, Site
from tests.support.waiting import until

PROGRAM = wine.windows_path(wine.SCRIPTS / "lsearch.exe")
PYTHON = wine.windows_path(wine.SCRIPTS / "python.exe")
PIPES = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
WORDS = "Skúa 港"  # in no single code page
SHOP = f"""<main><h1>Almanac</h1><p>Forty harbours, and {WORDS}.</p><form action=/order method=post>
<label>Berth <input name=berth></label><button>Order</button></form></main>"""
SECONDS = 120


class Windows:
    """The program, with the folders of a user whose name has a space and an accent."""

    def __init__(self, folder, site, chrome):
        self.site, self.chrome, self.cwd = site, chrome, folder / "Zoë Quay"
        self.config = self.cwd / "config"
        self.cwd.mkdir()
        self.env = wine.ENV | {
            "LOCAL_SEARCH_CONFIG_DIR": wine.windows_path(self.config),
            "LOCAL_SEARCH_CACHE_DIR": wine.windows_path(self.cwd / "cache"),
            "LOCAL_SEARCH_NO_UPDATE_CHECK": "1",
        }

    @contextmanager
    def start(self, *command, **how):
        words = ["wine", *map(str, command)]
        with subprocess.Popen(words, env=self.env, cwd=self.cwd, **(PIPES | how)) as process:
            try:
                yield process
            finally:
                process.kill()

    def run(self, *command, stdin=""):
        """Wine leaks Linux's end of a pipe to the helper, so the pipe does not end."""
        with self.start(*command) as process:
            with process.stdin:
                process.stdin.write(stdin.encode())
            process.wait(SECONDS)
            for pipe in (process.stdout, process.stderr):
                os.set_blocking(pipe.fileno(), False)
            out, err = ((it.read() or b"").decode() for it in (process.stdout, process.stderr))
        return subprocess.CompletedProcess(process.args, process.returncode, out, err)

    def __call__(self, *args, **how):
        return result_of(self.run(PROGRAM, "--json", "--timeout", 60_000, *args, **how))

    def fails(self, *args, **how):
        return error_of(self.run(PROGRAM, "--json", "--timeout", 60_000, *args, **how))

    @contextmanager
    def holding(self, path):
        """Another Windows program has the file open, until it is given a line."""
        code = "import sys; it = open(sys.argv[1], 'a'); print(flush=True); input()"
        with self.start(PYTHON, "-c", code, wine.windows_path(path)) as holder:
            holder.stdout.readline()
            yield
            holder.communicate(b"\n", SECONDS)

    @contextmanager
    def console(self, *command):
        """Wine shows a console on a terminal. Gives its keyboard, and a wait for words on it."""
        ours, theirs = os.openpty()
        tty.setraw(theirs)
        shown = bytearray()

        def watch():
            with suppress(OSError):
                while chunk := os.read(ours, 65536):
                    shown.extend(chunk)

        threading.Thread(target=watch, daemon=True).start()
        streams = dict.fromkeys(PIPES, theirs)
        with (
            open(ours, "wb", buffering=0) as keyboard,
            open(theirs, "rb"),
            self.start(*command, **streams, start_new_session=True) as process,
        ):
            yield process, keyboard, lambda words: until(lambda: words.encode() in shown, SECONDS)


def connect(lsearch):
    lsearch("connect", lsearch.chrome.port)
    assert lsearch("status")["status"]["state"] == "connected"


def search_open_look_fill_and_click(lsearch):
    shop = lsearch.site.page(SHOP, "/shop")
    lsearch.site.page("Thank you", "/order")
    engines.serve(lsearch.site, "google", [engines.Item("Tide almanac", shop)])
    lsearch("open", lsearch("search", "tide almanac")["search"]["results"][0]["url"])
    assert '@e2 button "Order"' in lsearch.run(PROGRAM, "look").stdout
    lsearch("fill", "e1", "港")  # PowerShell would swallow @e1.
    lsearch("click", "e2")
    assert [it.body for it in lsearch.site.seen("/order")] == [b"berth=%E6%B8%AF"]


def read_a_page_and_a_pdf(lsearch):
    assert WORDS in lsearch("read", lsearch.site.page(SHOP))["page"]["text"]
    pdf = lsearch.site.serve("/a.pdf", Reply(pdf_with("High water"), type="application/pdf"))
    assert "High water" in lsearch("read", pdf)["page"]["text"]


def save_files(lsearch):
    lsearch("open", lsearch.site.page(SHOP))
    lsearch("screenshot", f"new\\{WORDS}.png")
    assert (lsearch.cwd / f"new/{WORDS}.png").read_bytes().startswith(b"\x89PNG\r\n")
    (lsearch.cwd / "steps.txt").write_text(f"fill input '{WORDS}'\r\nhtml a.html\r\n", "utf-16")
    lsearch("batch", "steps.txt")
    assert WORDS in (lsearch.cwd / "a.html").read_text()


def secrets(lsearch):
    storing = ("secrets", "set", "shop", "--origin", lsearch.site.url())
    lsearch(*storing, stdin="\ufeffpässword\r\n")
    lsearch.site.page("Thank you", "/order")
    lsearch("open", lsearch.site.page(SHOP))
    assert "pässword" not in str(lsearch("fill", "input", "--secret", "shop"))
    lsearch("click", "button")
    assert [it.body for it in lsearch.site.seen("/order")] == [b"berth=p%C3%A4ssword"]
    assert lsearch.fails(*storing, stdin="x" * 1300)["code"] == "too_large"
    lsearch("secrets", "delete", "shop")


def nul_is_no_person(lsearch):
    line = f"{PROGRAM} --json secrets set a --origin example.com <NUL"
    assert error_of(lsearch.run("cmd", "/c", line))["message"] == "The value is empty."


def mcp(lsearch):
    with lsearch.start(PROGRAM, "mcp", "--timeout", 60_000) as server:
        client = Wire(server)
        assert WORDS in client.use("read", url=lsearch.site.page(SHOP))["content"][0]["text"]
        assert "image" in [it["type"] for it in client.use("screenshot")["content"]]
        server.stdin.close()
        assert server.wait(SECONDS) == 0


def a_console_shows_any_script(lsearch):
    page = lsearch.site.page(SHOP)
    with lsearch.console(PROGRAM, "read", page, "--timeout", 60_000) as (_, _, shows):
        shows("Skúa")
        shows("港")


def the_workbench_opens(lsearch):
    with lsearch.console(PROGRAM, "ui") as (process, keyboard, shows):
        shows("Activity")
        keyboard.write(b"q")
        assert process.wait(SECONDS) == 0


def control_c_ends_a_command(lsearch):
    slow = ("open", lsearch.site.hang("/slow"), "--timeout", 600_000)
    with lsearch.console(PROGRAM, *slow) as (process, _, _):
        lsearch.site.wait_for("/slow", timeout=SECONDS)
        os.killpg(process.pid, signal.SIGINT)  # Wine makes Ctrl+C of it.
        until(lambda: lsearch("journal")["entries"][-1]["outcome"] != "running", SECONDS)


def only_a_person_at_a_console_confirms(lsearch):
    code = "from lsearch_tui.helper.terminal import confirmed; print(f'={confirmed(\"Sure?\")}=')"
    assert lsearch.run(PYTHON, "-c", code).stdout.strip() == "=False="
    with lsearch.console(PYTHON, "-c", code) as (_, keyboard, shows):
        shows("[y/N]")
        keyboard.write(b"y\r")
        shows("=True=")


def the_journal_is_followed(lsearch):
    with lsearch.start(PROGRAM, "--json", "journal", "--follow") as follower:
        follower.stdout.readline()
        lsearch("open", lsearch.site.page(SHOP))
        assert json.loads(follower.stdout.readline())["entries"][0]["action"] == "open"


def a_profile_in_use_is_not_deleted(lsearch):
    assert lsearch("cleanup")["pids"] == []
    lsearch("profile", "create", "work")
    (folder := lsearch.config / "profiles/work").mkdir(parents=True)
    with lsearch.holding(folder / "lockfile"):  # as Chrome does
        assert lsearch.fails("profile", "remove", "work", "--delete-data")["code"] == "browser_busy"
    lsearch("profile", "remove", "work", "--delete-data")
    assert not folder.exists()


def settings_change_while_they_are_read(lsearch):
    lsearch("config", "set", "search.limit", 1)
    code = """if True:
        import pathlib, time
        print(flush=True)
        while not any(pathlib.Path('config').glob('*.part')): time.sleep(0.001)
    """
    reader = f"it = open('config/config.toml')\n{code}"
    with lsearch.start(PYTHON, "-c", reader) as process:
        process.stdout.readline()
        lsearch("config", "set", "search.limit", 2)
    assert "limit = 2" in (lsearch.config / "config.toml").read_text()


def a_dead_helpers_port_is_told_nothing(lsearch):
    port = int((lsearch.config / "run/helper.sock").read_bytes().split()[0])
    pid = (lsearch.config / "helper.pid").read_text()
    lsearch.run(PYTHON, "-c", f"import psutil; it = psutil.Process({pid}); it.kill(); it.wait()")
    with socket.create_server(("127.0.0.1", port)) as stranger:
        connect(lsearch)
        assert not select.select([stranger], [], [], 0)[0]


def disconnect(lsearch):
    pid = (lsearch.config / "helper.pid").read_text()
    lsearch("disconnect")
    assert lsearch("status")["status"]["state"] != "connected"
    is_gone = f"import psutil; assert not psutil.pid_exists({pid})"
    until(lambda: lsearch.run(PYTHON, "-c", is_gone).returncode == 0, SECONDS)


CHECKS = [
    search_open_look_fill_and_click,
    read_a_page_and_a_pdf,
    save_files,
    secrets,
    nul_is_no_person,
    mcp,
    a_console_shows_any_script,
    the_workbench_opens,
    control_c_ends_a_command,
    only_a_person_at_a_console_confirms,
    the_journal_is_followed,
    a_profile_in_use_is_not_deleted,
    settings_change_while_they_are_read,
    a_dead_helpers_port_is_told_nothing,
    disconnect,
]


def passes(check, lsearch):
    lsearch.site.reset()
    try:
        check(lsearch)
    except Exception:
        traceback.print_exc()
        print("FAILS", check.__name__.replace("_", " "), flush=True)
        return False
    print("ok   ", check.__name__.replace("_", " "), flush=True)
    return True


def main(words):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        stack.enter_context(wine.running())
        wine.install()
        site = stack.enter_context(closing(Site()))
        chrome = start_chrome(confined_chromium(folder, site.tls_port), folder / "profile")
        stack.callback(chrome.kill)
        lsearch = Windows(folder, site, chrome)
        chosen = [it for it in CHECKS if not words or any(word in it.__name__ for word in words)]
        return passes(connect, lsearch) and not [it for it in chosen if not passes(it, lsearch)]


if __name__ == "__main__":
    sys.exit(not main(sys.argv[1:]))

"""Photographs the installed workbench in xterm while agents work, and records the demo."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

from PIL import Image, ImageGrab, ImageOps

from lsearch_tui.demo.site import SHOP, address_of
from lsearch_tui.demo.stage import DemoSetup
from lsearch_tui.tui import theming
from lsearch_tui.tui.presence import GLANCE_SECONDS
from tests.support.browsers import confined_chromium, end_process
from tests.support.display import BUTTONS, virtual_display
from tests.support.program import PROGRAM
from tests.support.waiting import until
from tests.tui.terminal import ESCAPE

FOLDER = Path(__file__).parents[2] / "screenshots"
MARGIN, RECORDING_WIDTH = 16, 1000
XTERM = shlex.split(
    "xterm -u8 -ti vt340 -b 0 -bw 0 -geometry 142x40+0+0 -fa 'DejaVu Sans Mono' -fs 11"
    " -xrm '*numColorRegisters: 256' -xrm '*allowWindowOps: true' -xrm '*pointerMode: 2'"
)
PROGRAM_WORD = shlex.quote(PROGRAM)
LOOK_SECONDS = 0.4
SLOWLY = ("--timeout", "90000")
ORDER = ("click", 'button "Place order"', "--why", "You asked for one copy")


def xdotool(display, *words):
    command = ["xdotool", *map(str, words)]
    env = {**os.environ, "DISPLAY": display}
    return subprocess.run(command, env=env, check=True, capture_output=True, text=True).stdout


class Studio:
    def __init__(self, stage, display, command=PROGRAM_WORD):
        self._display, self._log = display, Path(stage.folder, "typescript")
        self._log.write_bytes(b"")
        self._read_to = 0
        self.frames = []
        self._ground = theming.load(stage.folder).by_name["dark"].background
        env = {**stage.env, "DISPLAY": display, "LC_ALL": "C.UTF-8"}
        for name in ("NO_COLOR", "TMUX"):
            env.pop(name, None)
        program = ["-e", "script", "-qfc", f"COLORTERM=truecolor {command}", str(self._log)]
        self.xterm = subprocess.Popen([*XTERM, *program], env=env, cwd=stage.folder)
        window = xdotool(display, "search", "--sync", "--onlyvisible", "--class", "xterm").split()[
            0
        ]
        self._window = window
        self.take_focus()
        geometry = xdotool(display, "getwindowgeometry", "--shell", window)
        facts = dict(line.split("=") for line in geometry.split())
        self._box = (0, 0, int(facts["WIDTH"]), int(facts["HEIGHT"]))
        xdotool(display, "mousemove", 0, self._box[3] + 50)

    def take_focus(self):
        xdotool(self._display, "windowfocus", self._window)

    def lose_focus(self):
        xdotool(self._display, "search", "--maxdepth", 0, "--name", "", "windowfocus")

    def _written(self):
        return self._log.read_bytes()[self._read_to :].decode(errors="replace")

    def sees(self, text):
        until(lambda: text in ESCAPE.sub("", self._written()), 120)

    def forget(self):
        self._read_to = self._log.stat().st_size

    def press(self, *keys):
        self.forget()
        xdotool(self._display, "key", *keys)

    def _still(self):
        before, picture = None, ImageGrab.grab(self._box, xdisplay=self._display)
        while picture != before:
            time.sleep(LOOK_SECONDS)
            before, picture = picture, ImageGrab.grab(self._box, xdisplay=self._display)
        return ImageOps.expand(picture, MARGIN, self._ground)

    def shoot(self, text, name=None, seconds=0):
        """Once the text has been drawn. With seconds, it is a frame of the recording."""
        self.sees(text)
        time.sleep(2 * LOOK_SECONDS)
        picture = self._still()
        if name:
            picture.save(FOLDER / f"{name}.png", optimize=True)
            print(f"screenshots/{name}.png")
        if seconds:
            self.frames.append((picture, round(seconds * 1000)))

    def save_recording(self):
        size = (RECORDING_WIDTH, RECORDING_WIDTH)
        pictures = [ImageOps.contain(one, size, Image.LANCZOS) for one, _ in self.frames]
        first, *rest = (one.quantize(255, Image.Quantize.FASTOCTREE) for one in pictures)
        durations = [milliseconds for _, milliseconds in self.frames]
        first.save(
            FOLDER / "tour.gif", save_all=True, append_images=rest, duration=durations, loop=0
        )
        print("screenshots/tour.gif")

    def close(self):
        end_process(self.xterm.pid)  # `script` can outlive its terminal.
        self.xterm.wait()


def consent(studio, stage, browser_display):
    window = xdotool(
        browser_display, "search", "--sync", "--onlyvisible", "--class", "chrom"
    ).split()[0]
    xdotool(browser_display, "windowmove", window, 0, 0, "windowsize", "--sync", window, 1200, 800)
    studio.sees("Reconnect")
    studio.press("Return")
    studio.shoot("choose Allow", "consent")

    def allowed():
        xdotool(browser_display, "mousemove", *BUTTONS["allow"], "click", 1, "sleep", 0.7)
        return stage.agent("status").json["status"]["state"] == "connected"

    until(allowed, 50)


def allowing(studio, stage, *command, name=None):
    studio.forget()
    asking = stage.start_agent(*command, *SLOWLY)
    studio.sees("Approve?")
    time.sleep(2)
    studio.shoot("Allow once", name)
    studio.press("y")
    assert stage.reply_of(asking).code is None


def story(studio, stage):
    def agent(*command):
        return stage.agent(*command, *SLOWLY)

    agent("search", "low water tide", "--merge", "--details", "--session", "research")
    studio.sees("results ·")
    agent("read", address_of("/tides"), "--format", "markdown", "--session", "research")
    studio.press("5")
    studio.shoot("tokens", "page")
    studio.press("9")
    agent("read", address_of("/forum"), "--session", "notes", "--why", "To see what crews advise")
    assert agent("open", address_of("/prize"), "--session", "notes").code == "site_blocked"
    agent("read", address_of("/anchoring"), "--session", "notes")
    allowing(studio, stage, "task", "start", "Order a tide almanac", "--site", SHOP)
    agent("open", address_of("/shop"), "--look", "--why", "This shop has it in stock")
    studio.press("6")
    studio.shoot("Place order", "elements")
    studio.press("9")
    agent("fill", 'textbox "Deliver to"', "Berth 4, Old Basin")
    studio.sees("Old Basin▕")
    allowing(studio, stage, *ORDER, name="approval")
    studio.sees("on its way")
    studio.press("3")
    studio.shoot("take over", "workbench")
    studio.press("r")
    studio.shoot("save", "receipt")
    studio.press("Escape", "sleep", 0.5)
    studio.press("Home", "8")
    studio.shoot("live", "view")
    studio.press("4", "v")
    studio.shoot("▸", "search")
    studio.press("3", "End", "7")
    studio.shoot("values hidden", "cookies")
    studio.press("ctrl+p")
    studio.shoot("Type to narrow", "palette")
    studio.press("Escape", "sleep", 0.5)
    studio.lose_focus()
    agent("read", address_of("/springs"), "--session", "research")
    agent("open", address_of("/prize"), "--session", "notes", "--why", "To collect the prize")
    agent("open", address_of("/shop"))
    agent("fill", 'textbox "Deliver to"', "Berth 9, New Basin")
    agent(*ORDER[:3], "A second copy, for the other boat", "--approval-timeout", "1000")
    time.sleep(GLANCE_SECONDS)
    studio.take_focus()
    studio.press("W")
    studio.shoot("missed card", "away")
    studio.press("Escape", "sleep", 0.5)
    studio.press("D", "1")
    studio.shoot("Nothing reconnects", "disconnected")


def demo(studio):
    def card(words, *keys):
        studio.sees(words)
        time.sleep(2)
        studio.shoot("Allow once", seconds=4)
        studio.press(*keys)

    studio.shoot("any key", seconds=3)
    studio.press("space")
    card("Until it ends", "y")
    studio.shoot("Reading needs", seconds=2.5)
    studio.shoot("Typing sends", seconds=2.5)
    card("submit a form", "y")
    studio.shoot("falls for them", seconds=4)
    card("This takes text", "n", "sleep", 1, "key", "Return")
    studio.shoot("without a question", seconds=3)
    studio.sees("straight")
    studio.press("t", "sleep", 1, "type", "Ignore that post")
    studio.shoot("Tell the agent", seconds=2.5)
    studio.press("Return")
    studio.shoot("cut it off", seconds=2.5)
    studio.press("D")
    studio.shoot("failed at once", seconds=2.5)
    studio.shoot("Refused or stopped", seconds=5)
    studio.press("Escape")
    studio.shoot("real agent", seconds=4)


def main():
    if missing := [name for name in ("Xvfb", "xdotool", "xterm") if not shutil.which(name)]:
        sys.exit(f"Install {', '.join(missing)} first.")
    FOLDER.mkdir(exist_ok=True)
    with ExitStack() as stack:
        browser_display = stack.enter_context(virtual_display())
        chrome = confined_chromium(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ.update(DISPLAY=browser_display, LOCAL_SEARCH_CHROME=chrome)
        display = stack.enter_context(virtual_display())
        stage = stack.enter_context(DemoSetup(asks_consent=True))
        with closing(Studio(stage, display)) as studio:
            consent(studio, stage, browser_display)
            story(studio, stage)
        with closing(Studio(stage, display, f"env -u DISPLAY {PROGRAM_WORD} demo")) as studio:
            demo(studio)
            studio.save_recording()


if __name__ == "__main__":
    main()

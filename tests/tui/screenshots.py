"""Photographs the installed workbench in xterm, while an agent works on the demo's site."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from PIL import Image, ImageGrab, ImageOps

from lsearch_tui.demo.site import address_of
from lsearch_tui.demo.stage import DemoSetup
from lsearch_tui.tui import theming
from tests.support.browsers import confined_chromium, end_process
from tests.support.display import BUTTONS, virtual_display
from tests.support.program import PROGRAM
from tests.support.waiting import until
from tests.tui.terminal import ESCAPE

FOLDER = Path(__file__).parents[2] / "screenshots"
MARGIN, RECORDING_WIDTH = 16, 1000
XTERM = shlex.split(
    "xterm -u8 -ti vt340 -b 0 -bw 0 -geometry 126x36+0+0 -fa 'DejaVu Sans Mono' -fs 12"
    " -xrm '*numColorRegisters: 256' -xrm '*allowWindowOps: true' -xrm '*pointerMode: 2'"
)
LOOK_SECONDS = 0.4


def xdotool(display, *words):
    command = ["xdotool", *map(str, words)]
    env = {**os.environ, "DISPLAY": display}
    return subprocess.run(command, env=env, check=True, capture_output=True, text=True).stdout


class Studio:
    def __init__(self, stage, display):
        self._display, self._log = display, Path(stage.folder, "typescript")
        self._log.touch()
        self._read_to = 0
        self.frames = []
        self._ground = theming.load(stage.folder).by_name["dark"].background
        env = {**stage.env, "DISPLAY": display, "LC_ALL": "C.UTF-8"}
        for name in ("NO_COLOR", "TMUX"):
            env.pop(name, None)
        command = f"COLORTERM=truecolor {shlex.quote(PROGRAM)}"
        program = ["-e", "script", "-qfc", command, str(self._log)]
        self.xterm = subprocess.Popen([*XTERM, *program], env=env, cwd=stage.folder)
        window = xdotool(display, "search", "--sync", "--onlyvisible", "--class", "xterm").split()[
            0
        ]
        xdotool(display, "windowfocus", window)
        geometry = xdotool(display, "getwindowgeometry", "--shell", window)
        facts = dict(line.split("=") for line in geometry.split())
        self._box = (0, 0, int(facts["WIDTH"]), int(facts["HEIGHT"]))
        xdotool(display, "mousemove", 0, self._box[3] + 50)

    def _written(self):
        return self._log.read_bytes()[self._read_to :].decode(errors="replace")

    def sees(self, text):
        until(lambda: text in ESCAPE.sub("", self._written()), 120)

    def press(self, *keys):
        self._read_to = self._log.stat().st_size
        xdotool(self._display, "key", *keys)

    def _still(self):
        before, picture = None, ImageGrab.grab(self._box, xdisplay=self._display)
        while picture != before:
            time.sleep(LOOK_SECONDS)
            before, picture = picture, ImageGrab.grab(self._box, xdisplay=self._display)
        return ImageOps.expand(picture, MARGIN, self._ground)

    def shoot(self, text, name=None, seconds=1.8):
        """Once the text has been drawn. With no seconds, it stays out of the recording."""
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


def story(studio, stage):
    slowly = ("--timeout", "90000")
    stage.agent("read", address_of("/anchoring"), "--session", "notes", *slowly)
    stage.agent("search", "low water tide", "--merge", "--details", *slowly)
    studio.shoot("results ·")
    stage.agent("read", address_of("/tides"), "--format", "markdown", *slowly)
    studio.press("5")
    studio.shoot("tokens", "page")
    studio.press("9")
    stage.agent("open", address_of("/shop"), "--look", *slowly)
    studio.press("6")
    studio.shoot("Place order", "elements")
    stage.agent("fill", "[name=address]", "Berth 4, Old Basin", *slowly)
    click = stage.start_agent("click", 'button "Place order"', *slowly)
    studio.sees("Approve?")
    time.sleep(2)
    studio.shoot("Allow once", "approval", 3)
    studio.press("y")
    assert stage.reply_of(click).code is None
    stage.agent("open", address_of("/tides"), *slowly)
    studio.press("8")
    studio.shoot("live", "view")
    assert stage.agent("open", address_of("/prize"), *slowly).code == "site_blocked"
    stage.agent("read", address_of("/springs"), "--format", "markdown", *slowly)
    studio.press("4")
    studio.shoot("results ·", "workbench", 2.5)
    studio.press("v")
    studio.shoot("▸", "search")
    studio.press("7")
    studio.shoot("values hidden", "cookies", 0)
    studio.press("ctrl+p")
    studio.shoot("Type to narrow", "palette")
    studio.press("Escape", "sleep", 0.5)
    studio.press("D", "1")
    studio.shoot("Nothing reconnects", "disconnected")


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
        studio = Studio(stage, display)
        stack.callback(studio.close)
        consent(studio, stage, browser_display)
        story(studio, stage)
        studio.save_recording()


if __name__ == "__main__":
    main()

"""Connection: which browser, whether it has approved, and the ways to connect."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import ClassVar

from textual import work
from textual.binding import Binding, BindingType

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.tui import wording
from lsearch_tui.tui.bridge import Json
from lsearch_tui.tui.dialogs.form import Answers, Form, Question
from lsearch_tui.tui.dialogs.picker import Menu, Option
from lsearch_tui.tui.panes.pane import ListPane
from lsearch_tui.tui.scene import Scene
from lsearch_tui.tui.text import MUTED, Line, Span, hint, spread

_BRANDS = {"webkit": "WebKit"}
_EVERYDAY = (
    "The browser that you use, with your logins. Chrome asks you first, once.",
    "Before connecting, switch on `chrome://inspect/#remote-debugging` in it.",
)
_SEPARATE = ("A browser of its own. It keeps its own logins, and sees none of yours.",)
_ENDPOINT = ("A debugging port on this machine, or the address of a remote browser.",)


@dataclass
class Way:
    label: str
    about: tuple[str, ...]
    action: str
    params: Json = field(default_factory=dict)
    browser: str = "auto"
    profile: str = ""  # the one that it would make active
    note: str = ""
    everyday: bool = False


def _ways_for(installed: dict[str, list[str]]) -> list[Way]:
    """The usual three, and more where there is a choice of browsers."""
    chromes = installed.get("chromium", [])
    others = [family for family, brands in installed.items() if brands and family != "chromium"]
    family = chromes if len(chromes) > 1 else ["chromium"]
    ways = []
    for brand in family:
        label = f"Everyday {brand.title() if len(family) > 1 else 'Chrome'}"
        params = {"existing": True}
        ways.append(Way(label, _EVERYDAY, "connect", params, brand, "everyday", everyday=True))
    for brand in [*family, *others]:
        name = chromes[0] if brand == "chromium" and len(chromes) == 1 else brand
        way = Way("Separate profile", _SEPARATE, "connect", {"managed": True}, brand, "agent")
        ways.append(replace(way, note=_BRANDS.get(name, name.title())))
    return [*ways, Way("Endpoint…", _ENDPOINT, "connect")]


def _way_to(profile: Json) -> Way:
    name, everyday = profile["name"], profile["connection"]["mode"] == "existing"
    about = ("One of your named profiles, with its own browser and policy.",)
    return Way(name, about, "profile use", {"name": name}, "auto", name, "profile", everyday)


class ConnectionPane(ListPane[Way]):
    NAME, NUMBER, NEEDS_BROWSER = "Connection", 1, False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "connect", "connect"),
    ]

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self._installed: dict[str, list[str]] = {}
        self._profiles: dict[str, Json] = {}
        self._state = ""

    @work(exclusive=True, group="survey")
    async def survey(self) -> None:
        """Find out which browsers and profiles there are."""
        with suppress(LsearchError):  # The usual ways are still on offer.
            browsers = (await self.bench.call("doctor"))["browsers"]
            self._installed = {
                family: list(dict.fromkeys(found["brand"] for found in support["installed"]))
                for family, support in browsers.items()
            }
            listed = (await self.bench.call("profile list"))["profiles"]
            self._profiles = {profile["name"]: profile for profile in listed}
        self.scene_changed()

    @property
    def _active_profile(self) -> str:
        return (self.scene.status and self.scene.status["profile"]) or ""

    @property
    def _named_profile(self) -> str:
        profile = self._profiles.get(self._active_profile)
        return profile["name"] if profile and not profile["builtIn"] else ""

    def way_back(self) -> Way | None:
        scene = self.scene
        if scene.state == "no_helper":
            return Way("Start the helper again", ("The browser stays as it is.",), "")
        if scene.state not in ("disconnected", "denied") or not wording.browser_kind(scene):
            return None
        about = (f"Connect the {wording.browser_kind(scene)} again.",)
        # Someone who has chosen a mode is not asked again at every reconnection.
        everyday = scene.status and scene.status["mode"] == "existing"
        undecided = bool(everyday and scene.policy and not scene.policy["modeChosen"])
        return Way("Reconnect", about, "connect", profile=self._active_profile, everyday=undecided)

    def scene_changed(self) -> None:
        again = self.way_back()
        ways = [again] if again else []
        if self.scene.state != "no_helper":
            ways += _ways_for(self._installed)
            ways += [_way_to(one) for one in self._profiles.values() if not one["builtIn"]]
        state, self._state = self._state, self.scene.state
        self.rows.styles.height = len(ways)
        self.rows.show(ways, from_top=bool(again) and state != self._state)
        if self.scene.connected and state != self._state:
            self.error = None
        self.redraw()

    def redraw(self) -> None:
        super().redraw()
        self.board.guide.explain(self.rows.selected, self.error, self.busy)

    def is_folded(self) -> bool:
        return self.board.current is not self and self.scene.state in ("starting", "connected")

    def shows_errors(self) -> bool:
        return self.board.guide.display

    def heading(self) -> list[Line]:
        scene = self.scene
        kind = self._named_profile or wording.browser_kind(scene)
        detail = [Span(kind, MUTED)] if kind else []
        name = [Span(wording.browser(scene), MUTED)] * (self.size.width > 23)
        if scene.consent_ends:
            detail = hint("Chrome is asking you.")
        state = spread(
            wording.connection(scene), name * (not scene.consent_ends), self.size.width - 2
        )
        below = detail or hint("" if self.is_folded() else "Choose one below.")
        return [state, [Span("  "), *below]]

    def identify(self, item: Way) -> Hashable:
        return item.label, item.browser

    def draw(self, item: Way, width: int) -> list[Line]:
        return [spread([Span(item.label)], [Span(item.note, MUTED)] * (width > 25), width)]

    def action_connect(self) -> None:
        self.connect(self.rows.selected)

    @work(group="connect")
    async def connect(self, way: Way | None) -> None:
        if way is None or self.busy:
            return
        if not way.action:
            self.bench.contact.open(replace_helper=True)
        elif way.about is _ENDPOINT:
            await self._connect_endpoint()
        else:
            with self.working("Connecting"):
                if not way.everyday or await self._settle_policy(way.profile):
                    await self.bench.call(way.action, way.params, browser=self._browser_for(way))
                    self.board.leave_connection()

    def _browser_for(self, way: Way) -> str:
        """Naming a browser drops a saved folder or executable, so it is named only if need be."""
        saved = self._profiles.get(way.profile, {}).get("browser")
        is_usual = way.browser == "chromium" and saved == "auto"
        return "auto" if is_usual and not self._named_profile else way.browser

    async def _settle_policy(self, profile: str) -> bool:
        """Offer a careful policy before any agent can meet the browser. False is not to connect."""
        whose = {"profile": None if self._active_profile in ("", profile) else profile}
        policy = (await self.bench.call("policy show", whose))["policy"]
        if policy["mode"] != "allow" and policy["tabs"] == "own":
            return True
        options = [
            Option(True, "Ask me first", "and keep agents to their own tabs"),
            Option(False, "Keep my policy", f"{policy['mode']} mode, {policy['tabs']} tabs"),
        ]
        text = [hint("This browser holds your logins. What may agents do in it?", "")]
        careful = await self.app.push_screen_wait(Menu("Your everyday browser", options, text=text))
        if careful and policy["mode"] == "allow":
            await self.bench.call("policy mode", {"mode": "ask", **whose})
        if careful:
            await self.bench.call("policy tabs", {"which": "own", **whose})
        return careful is not None

    async def _connect_endpoint(self) -> None:
        async def connect(answers: Answers) -> Json:
            if not (endpoint := answers["endpoint"].strip()):
                raise LsearchError("usage_error", "Give a port or an address.", "Such as 9222.")
            params = {"endpoint": endpoint, "header": list(filter(None, [answers["header"]]))}
            return await self.bench.call("connect", params, browser=answers["browser"])

        families = list(dict.fromkeys(["chromium", *(f for f, b in self._installed.items() if b)]))
        questions = [
            Question("endpoint", "Address", placeholder="9222, or wss://host/path"),
            Question("header", "Header", placeholder="Name: value (optional)", secret=True),
            Question("browser", "Browser", choices=families),
        ]
        if await self.app.push_screen_wait(Form("Connect to an endpoint", questions, connect)):
            self.board.leave_connection()

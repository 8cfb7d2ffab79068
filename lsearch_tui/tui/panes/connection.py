"""Connection: which browser, whether it has approved, and the ways to connect."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, ClassVar, cast

from textual import work
from textual.binding import Binding, BindingType
from textual.message import Message

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.tui import wording
from lsearch_tui.tui.dialogs.form import Answers, Form, FormField
from lsearch_tui.tui.dialogs.picker import Menu, MenuItem
from lsearch_tui.tui.panes.connection_guide import ConnectionGuide
from lsearch_tui.tui.panes.pane import ListPane
from lsearch_tui.tui.text import BOLD, MUTED, WARNING, Line, Span, hint, spread

if TYPE_CHECKING:
    from lsearch_tui.actions.doctor import Diagnosis
    from lsearch_tui.actions.policy import PolicyResult
    from lsearch_tui.actions.profiles import Profile, Profiles

_BRANDS = {"webkit": "WebKit"}
_EVERYDAY = (
    "The browser that you use, with your logins. Chrome asks you first, once.",
    "Before connecting, switch on `chrome://inspect/#remote-debugging` in it.",
)
_SEPARATE = ("A browser of its own. It keeps its own logins, and sees none of yours.",)
_ENDPOINT = ("A debugging port on this machine, or the address of a remote browser.",)


@dataclass
class ConnectionOption:
    label: str
    about: tuple[str, ...]
    action: str
    params: Mapping[str, object] = field(default_factory=dict)
    browser: str = "auto"
    profile: str = ""  # the one that it would make active
    note: str = ""
    everyday: bool = False


def _ways_for(installed: dict[str, list[str]]) -> list[ConnectionOption]:
    """The usual three, and more where there is a choice of browsers."""
    chromes = installed.get("chromium", [])
    others = [family for family, brands in installed.items() if brands and family != "chromium"]
    family = chromes if len(chromes) > 1 else ["chromium"]
    ways = []
    for brand in family:
        label = f"Everyday {brand.title() if len(family) > 1 else 'Chrome'}"
        params = {"existing": True}
        ways.append(
            ConnectionOption(label, _EVERYDAY, "connect", params, brand, "everyday", everyday=True)
        )
    for brand in [*family, *others]:
        name = chromes[0] if brand == "chromium" and len(chromes) == 1 else brand
        way = ConnectionOption(
            "Separate profile", _SEPARATE, "connect", {"managed": True}, brand, "agent"
        )
        ways.append(replace(way, note=_BRANDS.get(name, name.title())))
    return [*ways, ConnectionOption("Endpoint…", _ENDPOINT, "connect")]


def _way_to(profile: Profile) -> ConnectionOption:
    name, everyday = profile["name"], profile["connection"]["mode"] == "existing"
    about = ("One of your named profiles, with its own browser and policy.",)
    return ConnectionOption(
        name, about, "profile use", {"name": name}, "auto", name, "profile", everyday
    )


class ConnectionPane(ListPane[ConnectionOption]):
    NAME, NUMBER, NEEDS_BROWSER = "Connection", 1, False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "connect", "connect"),
    ]

    class Connected(Message):
        """The person's choice has connected."""

    class HelperWanted(Message):
        """The person wants the helper started again."""

    def __init__(self) -> None:
        super().__init__()
        self.guide = ConnectionGuide()
        self._installed: dict[str, list[str]] = {}
        self._profiles: dict[str, Profile] = {}
        self._state = ""

    @work(exclusive=True, group="survey")
    async def survey(self) -> None:
        """Find out which browsers and profiles there are."""
        with suppress(LsearchError):  # The usual ways are still on offer.
            browsers = cast("Diagnosis", await self.app.call("doctor"))["browsers"]
            self._installed = {
                family: list(dict.fromkeys(found["brand"] for found in support["installed"]))
                for family, support in browsers.items()
            }
            listed = cast("Profiles", await self.app.call("profile list"))["profiles"]
            self._profiles = {profile["name"]: profile for profile in listed}
        self.app.redraw()

    @property
    def _active_profile(self) -> str:
        return (self.state.status and self.state.status["profile"]) or ""

    @property
    def _named_profile(self) -> str:
        profile = self._profiles.get(self._active_profile)
        return profile["name"] if profile and not profile["builtIn"] else ""

    def way_back(self) -> ConnectionOption | None:
        state = self.state
        if state.connection == "no_helper":
            return ConnectionOption("Start the helper again", ("The browser stays as it is.",), "")
        if state.connection not in ("disconnected", "denied") or not wording.browser_kind(state):
            return None
        about = (f"Connect the {wording.browser_kind(state)} again.",)
        return ConnectionOption("Reconnect", about, "connect", profile=self._active_profile)

    def state_changed(self) -> None:
        again = self.way_back()
        ways = [again] if again else []
        if self.state.connection != "no_helper":
            ways += _ways_for(self._installed)
            ways += [_way_to(one) for one in self._profiles.values() if not one["builtIn"]]
        state, self._state = self._state, self.state.connection
        self.rows.show(ways, from_top=bool(again) and state != self._state)
        if self.state.connected and state != self._state:
            self.error = None
        self.redraw()

    def redraw(self) -> None:
        super().redraw()
        way = self.rows.selected
        choice = [[Span(way.label, BOLD)], *(hint(words, "") for words in way.about)] if way else []
        self.guide.explain(choice, self.error, self.busy)

    def is_folded(self) -> bool:
        if self.state.consent_ends:  # Nothing may suggest connecting while Chrome is asking.
            return True
        return not self.is_current and self.state.connection in ("starting", "connected")

    def wanted_rows(self) -> int:
        return 2 if self.is_folded() else 2 + len(self.rows.items)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return not self.state.consent_ends

    def shows_errors(self) -> bool:
        return self.guide.display

    def heading(self) -> list[Line]:
        state = self.state
        kind = self._named_profile or wording.browser_kind(state)
        detail = [Span(kind, MUTED)] if kind else []
        name = [Span(wording.browser(state), MUTED)] * (self.room.width > 23)
        if state.consent_ends:
            return [[Span("◔ Waiting for Allow", f"bold {WARNING}")], hint("  Chrome is asking.")]
        first = spread(wording.connection(state), name, self.room.width - 2)
        below = detail or hint("" if self.is_folded() else "Choose one below.")
        return [first, [Span("  "), *below]]

    def identify(self, item: ConnectionOption) -> object:
        return item.label, item.browser

    def draw(self, item: ConnectionOption, width: int) -> list[Line]:
        return [spread([Span(item.label)], [Span(item.note, MUTED)], width)]

    def action_connect(self) -> None:
        self.connect(self.rows.selected)

    @work(group="connect")
    async def connect(self, way: ConnectionOption | None) -> None:
        if way is None or self.busy:
            return
        if not way.action:
            self.post_message(self.HelperWanted())
        elif way.about is _ENDPOINT:
            await self._connect_endpoint()
        else:
            with self.working("Connecting"):
                if not way.everyday or await self._settle_policy(way.profile):
                    await self.app.call(way.action, way.params, {"browser": self._browser_for(way)})
                    self.post_message(self.Connected())

    def _browser_for(self, way: ConnectionOption) -> str:
        """Naming a browser drops a saved folder or executable, so it is named only if need be."""
        saved = self._profiles[way.profile]["browser"] if way.profile in self._profiles else None
        is_usual = way.browser == "chromium" and saved == "auto"
        return "auto" if is_usual and not self._named_profile else way.browser

    async def _settle_policy(self, profile: str) -> bool:
        """Offer to undo a loose choice before agents meet the browser. False: do not connect."""
        whose = {"profile": None if self._active_profile in ("", profile) else profile}
        with self.app.keys.held():
            shown = await self.app.call("policy show", {"profile": profile})
        policy = cast("PolicyResult", shown)["policy"]
        if policy["mode"] != "allow" and policy["tabs"] == "own":
            return True
        options = [
            MenuItem(True, "Ask before sending", "and keep agents to their own tabs"),
            MenuItem(False, "Keep my policy", f"{policy['mode']} mode, {policy['tabs']} tabs"),
        ]
        text = [hint("This browser holds your logins. What may agents do in it?", "")]
        careful = await Menu("Your everyday browser", options, text=text).ask()
        if careful and policy["mode"] == "allow":
            await self.app.call("policy mode", {"mode": "ask-to-send", **whose})
        if careful:
            await self.app.call("policy tabs", {"which": "own", **whose})
        return careful is not None

    async def _connect_endpoint(self) -> None:
        async def connect(answers: Answers) -> object:
            if not (endpoint := answers["endpoint"].strip()):
                raise LsearchError("usage_error", "Give a port or an address.", "Such as 9222.")
            params = {"endpoint": endpoint, "header": list(filter(None, [answers["header"]]))}
            return await self.app.call("connect", params, {"browser": answers["browser"]})

        families = list(dict.fromkeys(["chromium", *(f for f, b in self._installed.items() if b)]))
        fields = [
            FormField("endpoint", "Address", placeholder="9222, or wss://host/path"),
            FormField("header", "Header", placeholder="Name: value (optional)", secret=True),
            FormField("browser", "Browser", choices=families),
        ]
        if await Form("Connect to an endpoint", fields, connect).ask():
            self.post_message(self.Connected())

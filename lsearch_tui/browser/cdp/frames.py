"""A tab's frames, kept current from events, and the isolated world in each."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser import scripts
from lsearch_tui.browser.cdp import reveal
from lsearch_tui.browser.cdp.tab import CdpTab, TargetSession
from lsearch_tui.browser.cdp.world import WORLD_NAME, World, is_gone, never_ran
from lsearch_tui.browser.connection import Json, Refused, Reply, succeeded
from lsearch_tui.browser.page import DocumentGone, File, Frame
from lsearch_tui.browser.scripts import module_function
from lsearch_tui.browser.uploads import UploadCopies

_FRAME_PATIENCE = 1.0  # for a new frame's process, which may be stuck, to list its own frames


class CdpFrame(Frame):
    parent: "CdpFrame | None"

    def __init__(
        self,
        frame: str,
        parent: "CdpFrame | None",
        session: TargetSession,
        tab: CdpTab,
        copies: UploadCopies,
    ) -> None:
        self.id, self.parent, self.url = frame, parent, "about:blank"
        self.tab, self.session, self._copies = tab, session, copies
        self.children: dict[str, CdpFrame] = {}
        self.documents = 0  # counts up whenever the frame's document is replaced
        self.removed = False
        self.announced: Json | None = None  # our world's context, once the browser tells of it
        self._world: World | None = None
        self._page_document: Reply | None = None  # `document`, in the page's own world
        self._expected: Reply | None = None  # that of the next document

    def forget_document(self) -> None:
        self.documents += 1
        self._world = self.announced = self._page_document = None

    def expect_document(self) -> None:
        """Chrome puts a call off until a navigation ends, so its answer comes with the new page."""

        def keep(reply: Reply) -> None:
            if succeeded(reply) and "exceptionDetails" not in reply.result():
                self._page_document = reply

        self._expected = self.session.send("Runtime.evaluate", expression="document")
        self._expected.add_done_callback(keep)

    def begin(self, function: str, *args: object) -> Reply | None:
        """Call `module.function` without waiting, if scripts have been here before."""
        world, values = self._world, [{"value": it} for it in args]
        return world.begin_in_turn(module_function(function), values) if world else None

    def _current_world(self, deadline: Deadline) -> World:
        self.tab.check_usable()
        while not (world := self._world):
            if self.removed:
                raise DocumentGone()
            documents = self.documents
            try:
                world = World(self.tab, self.session, self.id, self.announced, deadline)
            except (Refused, DocumentGone):
                self.tab.check_alive()
                if documents == self.documents:
                    raise DocumentGone() from None
            with self.tab.changed:
                if documents == self.documents:
                    self._world = self._world or world
        return world

    @contextmanager
    def world(self, deadline: Deadline) -> Iterator[World]:
        with self._minding_loss(world := self._current_world(deadline)):
            yield world

    @contextmanager
    def _minding_loss(self, world: World) -> Iterator[None]:
        try:
            yield
        except Refused as error:
            if not is_gone(error):
                raise
            if self._world is world:
                self._world = self.announced = self._page_document = None
            raise DocumentGone() from error

    def call(self, function: str, *args: Any, deadline: Deadline) -> Any:
        deadline.check_cancelled()
        return self._ask(self._current_world(deadline), function, args)(deadline)

    def ask_ahead(self, function: str, *args: Any) -> Callable[[Deadline], Any]:
        if self._world or self.announced:
            with suppress(LsearchError):  # The call will raise it again.
                return self._ask(self._current_world(Deadline(0)), function, args)
        return super().ask_ahead(function, *args)

    def _ask(self, world: World, function: str, args: Sequence[Any]) -> Callable[[Deadline], Any]:
        reply = world.begin_call(function, args)

        def result(deadline: Deadline) -> Any:
            answer = None
            try:
                with self._minding_loss(world):
                    answer = str(world.value_of(reply, deadline))
            except DocumentGone as error:
                if not never_ran(error.__cause__):
                    raise
            return scripts.call(self.run, function, args, deadline, answer)

        return result

    def run(self, source: str, argument: str, deadline: Deadline) -> str:
        try:
            with self.world(deadline) as world:
                return str(world.call(source, [{"value": argument}], deadline))
        except DocumentGone as error:
            if not never_ran(error.__cause__):
                raise
        with self.world(deadline) as world:
            return str(world.call(source, [{"value": argument}], deadline))

    @property
    def _is_session_root(self) -> bool:
        """Its page's own world is then the one in which the session evaluates."""
        return not self.parent or self.parent.session is not self.session

    def run_in_page(self, source: str, deadline: Deadline) -> None:
        with self.world(deadline) as world:
            if self._is_session_root:
                world.ask("Runtime.evaluate", deadline, expression=f"({source}\n)()")
                return
            its = world.node_for_page("copies.root", deadline)
            world.ask("Runtime.callFunctionOn", deadline, objectId=its, functionDeclaration=source)

    def run_in_page_ahead(self, source: str, deadline: Deadline) -> None:
        if self._is_session_root:
            self.session.send("Runtime.evaluate", expression=f"({source}\n)()")
        else:
            self.run_in_page(source, deadline)

    def introduce(self, child: Frame, deadline: Deadline) -> None:
        with self.world(deadline) as world:
            reveal.frame_owner(world, child.id, deadline)

    def set_files(self, files: Sequence[File], deadline: Deadline) -> None:
        with self.world(deadline) as world:
            if paths := files and self._shared_copies(world, files, deadline):
                field = world.object_from("upload.input", deadline)
                world.ask("DOM.setFileInputFiles", deadline, objectId=field, files=paths)
            else:
                super().set_files(files, deadline)

    def _shared_copies(self, world: World, files: Sequence[File], deadline: Deadline) -> list[str]:
        """Nothing, where the browser cannot read our disk."""
        with suppress(OSError, ValueError, Refused), TemporaryDirectory() as folder:
            (sample := Path(folder, "probe")).write_text(token := secrets.token_hex())
            probe = world.object_from("upload.newProbe", deadline)
            world.ask("DOM.setFileInputFiles", deadline, objectId=probe, files=[str(sample)])
            if world.use("upload.probeHolds", [{"value": token}], deadline):
                return self._copies.write(files)
        return []

    def reveal(self, deadline: Deadline, *, listeners: bool) -> bool:
        if self._expected and not self._expected.done():  # It may just trail the load event.
            with suppress(Refused):
                self.tab.result(self._expected, deadline)
        with self.world(deadline) as world:
            with self.tab.changed:
                document = self._page_document if self._world is world else None
            if listeners and not document:
                document = self._ask_for_page_document(world, deadline)
            return reveal.hidden_parts(world, document, deadline, listeners=listeners)

    def _ask_for_page_document(self, world: World, deadline: Deadline) -> Reply:
        if self._is_session_root:
            asked = world.session.send("Runtime.evaluate", expression="document")
        else:
            asked = world.for_page(world.document(deadline), deadline)
        with self.tab.changed:
            if self._world is world:
                self._page_document = asked
        return asked


class FrameTree:
    def __init__(self, tab: CdpTab) -> None:
        self._tab = tab
        self._copies = UploadCopies()
        self.main = CdpFrame(tab.id, None, tab.session, tab, self._copies)
        self.main.url = tab.info.url or "about:blank"
        self._by_id = {tab.id: self.main}
        self._listings: set[Reply] = set()
        tab.subscribe(
            {
                "attached": self._on_session,
                "detached": self._on_session_gone,
                "Page.frameAttached": self._on_frame,
                "Fetch.requestPaused": self._on_paused,
                "Page.frameNavigated": self._on_navigated,
                "Runtime.executionContextCreated": self._on_context,
                "Page.navigatedWithinDocument": self._on_moved,
                "Page.frameDetached": self._on_removed,
                "Inspector.targetCrashed": self._on_crashed,
            }
        )

    def get(self, frame: str) -> CdpFrame | None:
        return self._by_id.get(frame)

    def known(self) -> list[CdpFrame]:
        with self._tab.changed:
            found, pending = [], [self.main]
            while pending:
                found.append(frame := pending.pop())
                pending.extend(reversed(frame.children.values()))
            return found

    def all(self, deadline: Deadline) -> list[CdpFrame]:
        self._tab.check_usable()
        self._tab.wait_briefly(lambda: not self._listings, deadline.within(_FRAME_PATIENCE))
        with self._tab.changed:
            self._listings.clear()
        return self.known()

    def _list(self, session: TargetSession) -> None:
        def listed(reply: Reply) -> None:
            with self._tab.changed:
                self._listings.discard(reply)
                if succeeded(reply) and "frameTree" in reply.result():
                    self._merge(session, reply.result()["frameTree"])
                self._tab.changed.notify_all()

        self._listings.add(listing := session.send("Page.getFrameTree"))
        listing.add_done_callback(listed)

    def _merge(self, session: TargetSession, tree: Json) -> None:
        if frame := self._place(session, tree["frame"]["id"], tree["frame"].get("parentId")):
            frame.url = _address(tree["frame"]) or frame.url
            for child in tree.get("childFrames", ()):
                self._merge(session, child)

    def _place(
        self, session: TargetSession, frame_id: str, parent_id: str | None
    ) -> CdpFrame | None:
        if not (frame := self._by_id.get(frame_id)):
            if not (parent := self._by_id.get(parent_id or "")):
                return None
            frame = CdpFrame(frame_id, parent, session, self._tab, self._copies)
            self._by_id[frame_id] = parent.children[frame_id] = frame
        if frame.session is not session:
            frame.session = session
            frame.forget_document()
        return frame

    def _empty(self, frame: CdpFrame) -> None:
        frame.forget_document()
        for child in list(frame.children.values()):
            self._remove(child)

    def _remove(self, frame: CdpFrame) -> None:
        self._empty(frame)
        frame.removed = True
        self._by_id.pop(frame.id, None)
        if frame.parent:
            frame.parent.children.pop(frame.id, None)

    def _on_session(self, session: TargetSession, target: Json) -> None:
        if session.has_frames:
            self._place(session, session.target, target.get("parentFrameId"))
            self._list(session)

    def _on_session_gone(self, session: TargetSession, _: Json) -> None:
        frame = self._by_id.get(session.target)
        if frame and frame.parent and frame.session is session:
            self._remove(frame)
        elif session.kind == "page":
            self._copies.remove()

    def _on_frame(self, session: TargetSession, params: Json) -> None:
        self._place(session, params["frameId"], params["parentFrameId"])

    def _on_paused(self, _: TargetSession, paused: Json) -> None:
        is_top = paused["resourceType"] == "Document" and paused.get("frameId") == self.main.id
        if is_top and paused.get("responseStatusCode") == 200:
            self.main.expect_document()

    def _on_navigated(self, session: TargetSession, params: Json) -> None:
        described = params["frame"]
        if frame := self._place(session, described["id"], described.get("parentId")):
            frame.url = _address(described)
            restored = params.get("type") == "BackForwardCacheRestore"
            # A restored page's frames from other processes are attached before it is announced.
            kept = [it for it in frame.children.values() if restored and it.session is not session]
            frame.forget_document()
            for child in [it for it in frame.children.values() if it not in kept]:
                self._remove(child)
            if restored:
                for other in self._tab.sessions.values():
                    if other.has_frames:
                        self._list(other)

    def _on_context(self, session: TargetSession, params: Json) -> None:
        context, about = params["context"], params["context"].get("auxData", {})
        frame = self._by_id.get(about.get("frameId"))
        is_ours = context["name"] == WORLD_NAME and about.get("type") == "isolated"
        if is_ours and frame and frame.session is session:
            frame.announced = context

    def _on_moved(self, _: TargetSession, params: Json) -> None:
        if frame := self._by_id.get(params["frameId"]):
            frame.url = params["url"]

    def _on_removed(self, session: TargetSession, params: Json) -> None:
        frame = self._by_id.get(params["frameId"])
        if frame and frame.parent and params.get("reason") != "swap":
            self._remove(frame)
        elif frame and frame.session is session:
            self._empty(frame)

    def _on_crashed(self, session: TargetSession, _: Json) -> None:
        if frame := self._by_id.get(session.target):
            self._empty(frame)


def _address(frame: Json) -> str:
    """An error page stands for the address that failed."""
    return str(frame.get("unreachableUrl") or frame["url"] + frame.get("urlFragment", ""))

"""Keeping an agent from reaching everyday Chrome under other rules, or from leaving its rules."""

import os
from contextlib import suppress

from lsearch_tui.base import urls
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.browser import transport
from lsearch_tui.browser.driver import Driver, Endpoint
from lsearch_tui.browser.drivers import driver_for
from lsearch_tui.core.admission import Admission
from lsearch_tui.core.hub import Hub

_LEAVING = "Let agents use another browser than your everyday one, under that browser's rules?"
_OTHER_RULES = "Let agents use your everyday browser under other rules?"


def check_profile(hub: Hub, admission: Admission, name: str) -> None:
    """Reconnecting needs only the browser's own dialog, unless it would drop some rules."""
    state, policy = hub.state.read(), hub.policy_for(name)
    others = (hub.policy_for(it) for it in state.everyday if name not in (it, state.active))
    if any(map(policy.is_looser_than, others)):
        admission.require_person(_OTHER_RULES)


def check_folder(hub: Hub, admission: Admission, folder: str, *, is_chosen: bool) -> None:
    folders = (
        os.path.realpath(it.folder) for it in hub.state.read().everyday.values() if it.folder
    )
    if os.path.realpath(folder) in folders:
        admission.require_person(_OTHER_RULES)
    elif is_chosen and hub.supervisor.guards_everyday:
        admission.require_person(_LEAVING)


def _locate(driver: Driver, folder: str, deadline: Deadline) -> Endpoint:
    try:
        return driver.locate_in_profile(folder, deadline)
    except LsearchError as error:
        if error.code == "io_error" and driver.usual_everyday:
            return driver.usual_everyday
        raise


def check_address(hub: Hub, admission: Admission, address: str, deadline: Deadline) -> None:
    """Chrome's dialog would not tell the person that this is no mere reconnection."""
    if hub.supervisor.guards_everyday:
        admission.require_person(_LEAVING)
    elif (saved := hub.state.read().everyday) and not transport.socket_path(address):
        wanted, ports = urls.parse(transport.normalise(address)), []
        for choice in saved.values():
            with suppress(LsearchError):  # It is not running.
                found = _locate(driver_for(choice.browser), choice.folder or "", deadline)
                ports.append((it := urls.parse(found.url)) and it.port)
        if wanted and wanted.port in ports:
            admission.require_person(_OTHER_RULES)

"""Showing one tab as another screen would. It all ends with the connection."""

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.browser.cdp.tab import CdpTab
from lsearch_tui.browser.page import Screen


def emulate(tab: CdpTab, screen: Screen, deadline: Deadline) -> None:
    is_mobile = bool(screen.mobile_agent)
    if screen.size:
        width, height = screen.size
        metrics = {"width": width, "height": height, "deviceScaleFactor": screen.scale or 0}
        tab.call("Emulation.setDeviceMetricsOverride", deadline, mobile=is_mobile, **metrics)
    else:
        tab.call("Emulation.clearDeviceMetricsOverride", deadline)
    tab.call("Emulation.setTouchEmulationEnabled", deadline, enabled=is_mobile, maxTouchPoints=5)
    tab.call("Emulation.setUserAgentOverride", deadline, userAgent=screen.mobile_agent or "")
    scheme = {"name": "prefers-color-scheme", "value": "dark" if screen.is_dark else ""}
    tab.call("Emulation.setEmulatedMedia", deadline, features=[scheme])

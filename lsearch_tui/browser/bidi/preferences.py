"""The settings of a Firefox profile that lsearch made."""

import json
from collections.abc import Mapping
from pathlib import Path

from lsearch_tui.base.files import write_whole

_HEADING = "// Written by lsearch at each launch. Remove this line to keep your own changes.\n"
_PREFERENCES = {
    # Firefox's own set for automation turns off Safe Browsing, updates and the popup blocker.
    "remote.prefs.recommended": False,
    "remote.retry-on-abort": False,
    # Background tabs draw and keep time as the front one does.
    "layout.testing.top-level-always-active": True,
    "layout.throttled_frame_rate": 60,
    "dom.min_background_timeout_value": 4,
    "dom.min_background_timeout_value_without_budget_throttling": 4,
    "dom.timeout.enable_budget_timer_throttling": False,
    "dom.ipc.processPriorityManager.enabled": False,
    "browser.tabs.unloadOnLowMemory": False,
    # A tab can take the focus without its window being raised over the person's work.
    "focusmanager.testmode": True,
    "dom.input_events.security.minNumTicks": 0,
    "dom.input_events.security.minTimeElapsedInMS": 0,
    # BiDi cannot end a script that never yields, and it would hang every tab of its site.
    "dom.always_stop_slow_scripts": True,
    "dom.max_script_run_time.require_critical_input": False,
    "dom.successive_dialog_time_limit": 0,
    "dom.file.createInChild": True,
    "permissions.isolateBy.userContext": True,
    # Site rules hold on Mozilla's own sites too.
    "extensions.webextensions.restrictedDomains": "",
    # Pages show what their server sent, with nothing of Firefox's own over them.
    "browser.http.blank_page_with_error_response.enabled": True,
    "devtools.jsonview.enabled": False,
    "browser.download.alwaysOpenPanel": False,
    "browser.translations.automaticallyPopup": False,
    "browser.aboutwelcome.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "browser.sessionstore.resume_from_crash": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "datareporting.policy.dataSubmissionEnabled": False,
    "toolkit.startup.max_resumed_crashes": -1,
}
# No requests of Firefox's own.
QUIET = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.newtab.preload": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.blockedURIs.enabled": False,
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.search.update": False,
    "browser.topsites.contile.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "telemetry.fog.test.localhost_port": -1,
}


def as_user_js(preferences: Mapping[str, object]) -> str:
    return "".join(
        f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items()
    )


def prepare(profile: Path, *, headless: bool, throwaway: bool) -> None:
    """Write user.js, unless the profile or the file is someone else's."""
    file = profile / "user.js"
    if file.exists():
        if not file.read_text("utf-8", errors="replace").startswith(_HEADING):
            return
    elif (profile / "prefs.js").exists():
        return
    chosen: dict[str, object] = dict(_PREFERENCES)
    chosen["remote.bidi.dismiss_file_pickers.enabled"] = headless  # Nobody could close one.
    if throwaway:
        chosen |= {**QUIET, "browser.download.folderList": 2, "browser.download.dir": str(profile)}
    write_whole(file, (_HEADING + as_user_js(chosen)).encode(), private=True)

import hashlib
import io
import json
import subprocess
import time
import zipfile

import pytest

from lsearch_tui import __version__
from lsearch_tui.core import updates
from tests.support.site import Reply

OURS = f"Metadata-Version: 2.4\nName: lsearch-tui\nVersion: {__version__}\nSummary: Ours\n"


def git(folder, *arguments):
    who = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", *who, "-C", folder, *arguments], check=True, capture_output=True)


@pytest.fixture
def upstream(tmp_path):
    folder = tmp_path / "up stream"
    folder.mkdir()
    git(folder, "init")
    git(folder, "commit", "--allow-empty", "-m", "Begin")
    git(folder, "tag", f"v{__version__}")
    return folder


@pytest.fixture
def installed_from(fresh, tmp_path, site):
    """Puts an installer's record ahead of the real one on the program's path."""

    def record(direct_url):
        folder = tmp_path / "site" / f"lsearch_tui-{__version__}.dist-info"
        folder.mkdir(parents=True)
        (folder / "METADATA").write_text(OURS)
        if direct_url:
            (folder / "direct_url.json").write_text(json.dumps(direct_url))
        fresh.env |= {"PYTHONPATH": str(folder.parent), "UV_DEFAULT_INDEX": site.url("/simple")}
        return folder.parent

    return record


def from_git(url):
    return {"url": url, "vcs_info": {"vcs": "git", "commit_id": "0" * 40}}


def test_a_git_url_is_asked_for_its_newest_stable_tag(fresh, upstream, installed_from):
    installed_from(from_git(upstream.as_uri()))
    assert fresh("update-check")["update"] == {
        "package": "lsearch-tui",
        "source": upstream.as_uri(),
        "current": __version__,
        "latest": __version__,
        "available": False,
        "install_command": None,
    }
    for tag in ("v90.9.0", "v90.10.0", "v91.0.0rc1", "nightly"):
        git(upstream, "tag", tag)
    update = fresh("update-check")["update"]
    assert (update["latest"], update["available"]) == ("90.10.0", True)
    assert update["install_command"].endswith(f"install git+{upstream.as_uri()}@v90.10.0")


def test_a_checkout_asks_its_remote(fresh, upstream, installed_from, tmp_path):
    git(tmp_path, "clone", upstream, "checkout")
    git(upstream, "tag", "v90.0")
    installed_from({"url": (tmp_path / "checkout").as_uri(), "dir_info": {"editable": True}})
    update = fresh("update-check")["update"]
    assert (update["source"], update["latest"]) == (str(upstream), "90.0")
    fetch_and_merge = update["install_command"].rpartition(" && ")[0]
    subprocess.run(fetch_and_merge, shell=True, check=True, capture_output=True)
    git(tmp_path / "checkout", "rev-parse", "v90.0")


def test_not_knowing_is_a_failure_without_credentials(fresh, installed_from, site):
    installed_from(from_git(site.url("/gone.git").replace("//", "//me:hunter2@")))
    error = fresh.fails("update-check")
    assert error["code"] == "update_check_failed"
    assert "hunter2" not in json.dumps(error)


def test_a_silent_source_fails_by_the_timeout(fresh, installed_from, site):
    site.hang("/silent.git/info/refs")
    installed_from(from_git(site.url("/silent.git")))
    assert fresh.fails("update-check", "--timeout", 500)["code"] == "update_check_failed"


def serve_index(site, metadata, kind):
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr(f"lsearch_tui-{__version__}.dist-info/METADATA", metadata)
    yanked = {__version__: False, "90.0": False, "91.0": True}
    names = {f"lsearch_tui-{version}-py3-none-any.whl": gone for version, gone in yanked.items()}
    site.serve(f"/files/{next(iter(names))}", Reply(wheel.getvalue()))
    digest = {"sha256": hashlib.sha256(metadata.encode()).hexdigest()}
    files = [
        {"filename": name, "url": f"/files/{name}", "yanked": gone, "core-metadata": digest}
        for name, gone in names.items()
    ]
    links = (f"<a href='/files/{n}' {'data-yanked' * gone}>{n}</a>" for n, gone in names.items())
    page = json.dumps({"files": files}) if kind == "json" else "".join(links)
    site.serve("/simple/lsearch-tui/", page)


@pytest.mark.parametrize("kind", ["json", "html"])
def test_an_index_counts_only_if_it_holds_this_program(fresh, installed_from, site, kind):
    installed_from(None)
    serve_index(site, OURS, kind)
    update = fresh("update-check")["update"]
    assert update["install_command"].endswith(f"{site.url('/simple')} lsearch-tui==90.0")
    serve_index(site, OURS.replace("Ours", "A namesake"), kind)
    error = fresh.fails("update-check")
    assert error["code"] == "update_check_failed"
    assert "not this program" in error["message"]


def test_an_index_gets_its_credentials_and_nobody_else_sees_them(fresh, installed_from, site):
    installed_from(None)
    serve_index(site, OURS, "html")
    index = site.url("/simple").replace("//", "//me:hunter2@")
    assert "hunter2" not in json.dumps(fresh("update-check", env={"UV_DEFAULT_INDEX": index}))
    assert {request.headers["authorization"] for request in site.seen()} == {
        "Basic bWU6aHVudGVyMg=="
    }


def test_the_notice_follows_connect_on_a_terminal_only(fresh, upstream, installed_from, chrome):
    installed_from(from_git(upstream.as_uri()))
    del fresh.env["LOCAL_SEARCH_NO_UPDATE_CHECK"]
    saved = fresh.config / "update-check.json"
    assert fresh.run("connect", chrome.port, "--timeout", 60_000).stderr == ""
    assert not saved.exists()
    known = {"current": __version__, "latest": "90.0", "available": True, "checkedAt": time.time()}
    saved.write_text(json.dumps({**known, "install_command": "pipx install it"}))
    assert "90.0 is available" in fresh.on_terminal("connect")
    assert "available" not in fresh.on_terminal("connect", "--json") + fresh.on_terminal("status")


def test_the_notice_asks_once_a_day_unless_switched_off(
    upstream, installed_from, tmp_path, monkeypatch
):
    monkeypatch.syspath_prepend(installed_from(from_git(upstream.as_uri())))
    monkeypatch.setattr(updates, "NOTICE_SECONDS", 60)
    git(upstream, "tag", "v90.0")
    for switch in ("CI", "LOCAL_SEARCH_NO_UPDATE_CHECK"):
        assert updates.notice(tmp_path, {switch: "1"}) is None
    assert "90.0 is available" in updates.notice(tmp_path, {})
    git(upstream, "tag", "v91.0")
    assert "90.0 is available" in updates.notice(tmp_path, {})
    saved = tmp_path / "update-check.json"
    record = json.loads(saved.read_text())
    saved.write_text(json.dumps({**record, "checkedAt": record["checkedAt"] - 24 * 3600}))
    assert "91.0 is available" in updates.notice(tmp_path, {})
    saved.write_text("[damaged")
    assert "91.0 is available" in updates.notice(tmp_path, {})

"""Where this copy came from, its newest release there, and the command that would install it."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from packaging.version import InvalidVersion, Version

from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.redact import redact_urls
from lsearch_tui.base.text import one_line
from lsearch_tui.browser.processes import end_process_tree
from lsearch_tui.core.updates import index

PACKAGE = "lsearch-tui"
_NEVER_PROMPT = {"GIT_TERMINAL_PROMPT": "0", "GIT_ASKPASS": "", "SSH_ASKPASS_REQUIRE": "never"}


@dataclass(frozen=True)
class Release:
    source: str
    version: Version
    install_command: str


def _failure(message: str) -> LsearchError:
    return LsearchError("update_check_failed", message)


def _newest(names: Iterable[str], source: str) -> tuple[Version, str]:
    stable = []
    for name in names:
        with suppress(InvalidVersion):
            if not (version := Version(name)).is_prerelease:
                stable.append((version, name))
    if not stable:
        raise _failure(f"{source} lists no release.")
    return max(stable)


def _installer(installed: metadata.Distribution) -> list[str]:
    if Path(sys.prefix, "uv-receipt.toml").exists():
        return ["uv", "tool", "install", "--force"]
    if Path(sys.prefix, "pipx_metadata.json").exists():
        return ["pipx", "install", "--force"]
    if (installed.read_text("INSTALLER") or "").strip() == "uv":
        return ["uv", "pip", "install", "--python", sys.executable]
    return [sys.executable, "-m", "pip", "install"]


def _shown(url: str) -> str:
    """Without credentials. The `git@` of an ssh address is none, and is needed."""
    return url if url.startswith("ssh://") else redact_urls(url)


def _git(deadline: Deadline, *arguments: str) -> str:
    env = {name: value for name, value in os.environ.items() if name != "GIT_DIR"}
    try:
        process = subprocess.Popen(
            ["git", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=env | _NEVER_PROMPT,
            errors="replace",
            start_new_session=True,
        )
    except OSError as error:
        raise _failure(f"Cannot run git: {error.strerror}.") from None
    try:
        out, err = deadline.run(process.communicate, "asking git for the releases")
    except BaseException:
        end_process_tree(process.pid)
        raise
    if process.returncode:
        reason = err.strip().partition("\n")[0]
        raise _failure(f"git could not list the releases: {one_line(reason, 300)}")
    return out


def _tags(deadline: Deadline, remote: str, *git_options: str) -> list[str]:
    listed = _git(deadline, *git_options, "ls-remote", "--tags", "--refs", "--", remote)
    return [line.partition("refs/tags/")[2] for line in listed.splitlines()]


def _from_repository(record: Mapping[str, Any], install: list[str], deadline: Deadline) -> Release:
    source = _shown(record["url"])
    version, tag = _newest(_tags(deadline, record["url"]), source)
    inside = f"#subdirectory={record['subdirectory']}" if "subdirectory" in record else ""
    return Release(source, version, shlex.join([*install, f"git+{source}@{tag}{inside}"]))


def _from_checkout(record: Mapping[str, Any], install: list[str], deadline: Deadline) -> Release:
    folder = url2pathname(urlsplit(record["url"]).path)
    # Without this, git would answer for any repository that the folder happens to lie in.
    if not Path(folder, ".git").exists():
        raise _failure(f"This copy came from {folder}, which is not a git checkout.")
    here = ("-C", folder)
    remotes = _git(deadline, *here, "remote").split()
    remote = "origin" if "origin" in remotes else next(iter(remotes), None)
    source = (
        _shown(_git(deadline, *here, "remote", "get-url", remote).strip()) if remote else folder
    )
    version, tag = _newest(_tags(deadline, remote or ".", *here), source)
    steps = [["git", *here, "fetch", "--tags", remote]] if remote else []
    steps.append(["git", *here, "merge", "--ff-only", tag])
    steps.append([*install, *["--editable"] * bool(record["dir_info"].get("editable")), folder])
    return Release(source, version, " && ".join(map(shlex.join, steps)))


def _from_index(
    installed: metadata.Distribution, env: Mapping[str, str], deadline: Deadline
) -> Release:
    url = index.configured({**os.environ, **env})
    source = _shown(url)
    version, _ = _newest(index.versions(url, installed, deadline), source)
    # Naming the index keeps the command from fetching a namesake from another one.
    words = [*_installer(installed), "--index-url", source, f"{PACKAGE}=={version}"]
    return Release(source, version, shlex.join(words))


def newest_release(env: Mapping[str, str], deadline: Deadline) -> Release:
    try:
        installed = metadata.distribution(PACKAGE)
        if (direct := installed.read_text("direct_url.json")) is None:
            return _from_index(installed, env, deadline)
        record = json.loads(direct)
        if record.get("vcs_info", {}).get("vcs") == "git":
            return _from_repository(record, _installer(installed), deadline)
        if "dir_info" in record:
            return _from_checkout(record, _installer(installed), deadline)
        raise _failure(f"This copy came from {record['url']}, which lists no releases.")
    except (metadata.PackageNotFoundError, ValueError, KeyError, AttributeError, TypeError):
        raise _failure("There is no usable record of where this copy came from.") from None

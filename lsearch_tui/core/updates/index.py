"""Asking a package index for our releases, having made sure that they are ours."""

import base64
import configparser
import hashlib
import http.client
import io
import json
import os
import sys
import tomllib
import urllib.request
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from lsearch_tui.base import places
from lsearch_tui.base.deadline import Deadline
from lsearch_tui.base.errors import LsearchError

MAX_BYTES = 20 * 1024 * 1024
_ACCEPT = "application/vnd.pypi.simple.v1+json, text/html;q=0.5, */*;q=0.1"


@dataclass(frozen=True)
class _File:
    name: str
    url: str
    yanked: bool
    metadata_digest: str | None


def _named_by_installers(env: Mapping[str, str]) -> Iterator[str | None]:
    with suppress(OSError, ValueError, KeyError):
        receipt = tomllib.loads(Path(sys.prefix, "uv-receipt.toml").read_text("utf-8"))
        options = receipt["tool"]["options"]
        yield from (entry["url"] for entry in options.get("index", ()))
        yield options.get("index-url")
    with suppress(OSError, ValueError, LookupError):
        record = json.loads(Path(sys.prefix, "pipx_metadata.json").read_bytes())
        words = record["main_package"]["pip_args"]
        yield words[words.index("--index-url") + 1]
    yield from map(env.get, ("UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_INDEX_URL"))
    pip = configparser.RawConfigParser()
    folders = ("/etc", os.path.join(places.user_config_folder(env), "pip"), sys.prefix)
    with suppress(configparser.Error, ValueError):
        pip.read([os.path.join(folder, "pip.conf") for folder in folders])
        yield pip.get("global", "index-url")


def configured(env: Mapping[str, str]) -> str:
    """No record says which index a package came from, so this is the one its installer uses."""
    if index := next(filter(None, _named_by_installers(env)), None):
        return index.rstrip("/")
    # lsearch is not on the installers' default index, so a package there would be a stranger's.
    raise LsearchError("update_check_failed", "Neither uv nor pip is set to a package index.")


def _get(url: str, index: str, deadline: Deadline) -> tuple[str, bytes]:
    """The final address and the body. The index's credentials go to its own host alone."""
    home, there = urlsplit(index), urlsplit(url)
    bare = there._replace(netloc=there.netloc.rpartition("@")[2]).geturl()
    request = urllib.request.Request(bare, headers={"Accept": _ACCEPT})
    same = all(
        getattr(home, part) == getattr(there, part) for part in ("scheme", "hostname", "port")
    )
    if same and home.username:
        pair = unquote(f"{home.username}:{home.password or ''}").encode()
        request.add_unredirected_header("Authorization", f"Basic {base64.b64encode(pair).decode()}")

    def fetch() -> tuple[str, bytes]:
        with urllib.request.urlopen(request, timeout=deadline.remaining() + 1) as reply:
            return reply.url, reply.read(MAX_BYTES)

    if there.scheme not in ("http", "https"):
        raise ValueError("only http and https indexes can be asked")
    return deadline.run(fetch, f"asking {index} for the releases")


def _files(page: str, body: bytes) -> Iterator[_File]:
    if body.lstrip().startswith(b"{"):
        for file in json.loads(body)["files"]:
            hashes = file.get("core-metadata")
            digest = hashes.get("sha256") if isinstance(hashes, dict) else None
            yield _File(
                file["filename"], urljoin(page, file["url"]), bool(file.get("yanked")), digest
            )
        return
    from lxml import html

    for link in html.fromstring(b"<html>" + body).iter("a"):
        digest = link.get("data-core-metadata", "").partition("sha256=")[2] or None
        url = urljoin(page, link.get("href", ""))
        yield _File(link.text_content().strip(), url, "data-yanked" in link.attrib, digest)


def _version(file: _File) -> str | None:
    with suppress(InvalidWheelFilename):
        return str(parse_wheel_filename(file.name)[1])
    return None


def _is_this_copy(file: _File, ours: str, index: str, deadline: Deadline) -> bool:
    if file.metadata_digest == hashlib.sha256(ours.encode()).hexdigest():
        return True
    with zipfile.ZipFile(io.BytesIO(_get(file.url, index, deadline)[1])) as wheel:
        name = next((n for n in wheel.namelist() if n.endswith(".dist-info/METADATA")), "")
        with wheel.open(name) as theirs:
            return theirs.read(MAX_BYTES).decode().splitlines() == ours.splitlines()


def versions(index: str, installed: metadata.Distribution, deadline: Deadline) -> list[str]:
    """Anyone may publish under a name, so the index must hold the very release that is running."""
    ours = installed.read_text("METADATA") or ""
    try:
        files = list(_files(*_get(f"{index}/{installed.name}/", index, deadline)))
        same = [file for file in files if _version(file) == installed.version]
        is_ours = any(_is_this_copy(file, ours, index, deadline) for file in same)
    except (OSError, http.client.HTTPException) as error:
        raise LsearchError("update_check_failed", f"Cannot ask {index}: {error}.") from None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, zipfile.BadZipFile):
        raise LsearchError("update_check_failed", f"{index} gave no usable answer.") from None
    if not is_ours:
        message = f"The {installed.name} at {index} is not this program, so it is not recommended."
        raise LsearchError("update_check_failed", message)
    return [version for file in files if not file.yanked and (version := _version(file))]

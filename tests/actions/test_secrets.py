"""With a real gnome-keyring."""

from urllib.parse import parse_qs

import pyotp
import pytest

from lsearch_tui.base.errors import LsearchError
from lsearch_tui.helper.client import HelperClient
from lsearch_tui.supervision.secrets import one_time_code
from tests.support.keyring import daemon_of

VALUE = "MARK pässword&1"
FORM = """<form method=post action=/in><input id=field name=field oninput="echo.append(value)">
<button>Sign in</button></form><p id=echo></p>"""
BACKENDS = """
import threading
from keyring.backend import KeyringBackend

class Hangs(KeyringBackend):
    priority = 1
    def get_password(self, *args): threading.Event().wait()
    set_password = get_password

class Raises(Hangs):
    def get_password(self, *args): return None
    def set_password(self, *args): raise RuntimeError(args)
"""


@pytest.fixture
def keeper(fresh, keyring_env, chrome):
    fresh("connect", chrome.port)  # The helper itself has no way to the keyring.
    fresh.env.update(keyring_env)
    yield fresh
    fresh("sessions", "close", "default")


def leaks(lsearch):
    return [p for p in lsearch.home.rglob("*") if p.is_file() and b"MARK" in p.read_bytes()]


def test_a_secret_is_typed_at_its_origin_and_shown_nowhere(keeper, site):
    keeper("secrets", "set", "shop", "--origin", site.url("/login"), stdin=VALUE + "\n")
    assert keeper("secrets", "list")["secrets"] == [
        {"name": "shop", "origin": site.url(""), "totp": False}
    ]
    site.page("Welcome", "/in")
    site.page(FORM)
    framing = site.page(f'<iframe src="{site.other()}"></iframe>', "/framing")
    for page in (site.other(), framing):
        keeper("open", page)
        field = keeper("snapshot")["snapshot"]["elements"][0]["ref"]
        assert keeper.fails("fill", field, "--secret", "shop")["code"] == "secret_origin_mismatch"

    keeper("open", site.url())
    later = [
        ("fill", "#field", "--secret", "shop"),
        ("snapshot",),
        ("read",),
        ("html", "page.html"),
    ]
    later += [("mhtml", "page.mhtml"), ("extract", "p", "--field", "t=text"), ("journal",)]
    assert [args for args in later if "MARK" in str(keeper(*args))] == []
    assert keeper.fails("eval", "field.value.split('')")["code"] == "secret_in_page"
    keeper("click", "button")
    assert parse_qs(site.wait_for("/in")[0].body.decode()) == {"field": [VALUE]}
    assert keeper("eval", "document.body.innerText")["value"] == "Welcome"
    assert leaks(keeper) == []

    keeper("secrets", "delete", "shop")
    keeper("open", site.url())
    assert keeper.fails("fill", "#field", "--secret", "shop")["code"] == "secret_not_found"


def test_a_totp_secret_types_the_current_code(keeper, site):
    seed, storing = (
        "JBSWY3DPEHPK3PXP" * 2,
        ("secrets", "set", "code", "--origin", site.url(), "--totp"),
    )
    assert keeper.fails(*storing, stdin="not base32!")["code"] == "invalid_argument"
    keeper(*storing, stdin=seed)
    site.page("Welcome", "/in")
    keeper("open", site.page(FORM))
    keeper("fill", "#field", "--secret", "code")
    keeper("click", "button")
    typed = site.wait_for("/in")[0].body.decode().removeprefix("field=")
    assert pyotp.TOTP(seed).verify(typed, valid_window=1)


@pytest.mark.parametrize(
    "backend", ["", "keyring.backends.null.Keyring", "faulty.Hangs", "faulty.Raises"]
)
def test_without_a_working_keyring_nothing_is_stored_or_claimed(fresh, tmp_path, backend):
    (tmp_path / "faulty.py").write_text(BACKENDS)
    env = {"PYTHON_KEYRING_BACKEND": backend, "PYTHONPATH": str(tmp_path)}
    storing = ("secrets", "set", "a", "--origin", "example.com", "--timeout", 1500)
    error = fresh.fails(*storing, stdin=VALUE, env=env)
    assert (error["code"], "MARK" in str(error)) == ("keyring_unavailable", False)
    assert fresh("secrets", "list", env=env)["secrets"] == []
    assert leaks(fresh) == []


@pytest.mark.parametrize("label", ["Slack (Harbour):ada%40example.com", "Quay %231:ada"])
def test_the_names_in_a_totp_address_do_not_matter(label):
    seed = "JBSWY3DPEHPK3PXP" * 2
    code = one_time_code(f"otpauth://totp/{label}?secret={seed}&issuer=Slack&digits=8&x=1")
    assert pyotp.TOTP(seed, digits=8).verify(code, valid_window=1)


def test_a_keyring_that_asks_the_person_has_the_persons_time(fresh, keyring_env):
    """A stopped keyring is as silent as one that shows its dialog."""
    client = HelperClient("python", env=fresh.env | keyring_env, cwd=str(fresh.cwd))
    secret = {"name": "a", "origin": "example.com", "value": VALUE}
    daemon = daemon_of(keyring_env)
    daemon.suspend()
    try:
        with pytest.raises(LsearchError, match="did not answer"):
            client.call("secrets set", secret, {"timeout": 600_000, "approval_timeout": 100})
        stored = client.call("secrets set", secret, on_notice=lambda _: daemon.resume())
    finally:
        daemon.resume()
    assert stored["secret"]["name"] == "a"

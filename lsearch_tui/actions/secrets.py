"""Storing secrets that agents can type but never see."""

from typing import Annotated, TypedDict

from lsearch_tui.base import urls
from lsearch_tui.base.errors import LsearchError
from lsearch_tui.base.text import one_line
from lsearch_tui.catalogue.declarations import Effect, action
from lsearch_tui.catalogue.params import Param
from lsearch_tui.core.call import Call
from lsearch_tui.core.sessions import check_name
from lsearch_tui.supervision.secrets import one_time_code

Name = Annotated[str, Param("The secret's name")]


class SecretView(TypedDict):
    name: str
    origin: str
    totp: bool


class OneSecret(TypedDict):
    secret: SecretView


class SecretList(TypedDict):
    secrets: list[SecretView]


class DeletedSecret(TypedDict):
    deleted: str


def _effect_of_storing(call: Call) -> Effect:
    replaces = call.params["name"] in call.hub.state.read().secrets
    return Effect.LOOSENS if replaces else Effect.TIGHTENS


@action(
    "secrets set",
    effect=_effect_of_storing,
    example="shop --origin https://example.com",
    says="store the secret {name} for {origin}",
)
def set_secret(
    call: Call,
    name: Name,
    *,
    origin: Annotated[str, Param("The only site that it is typed into", "URL")],
    totp: Annotated[bool, Param("It is a TOTP key: type the current code")] = False,
    value: Annotated[str | None, Param("The secret", private=True, prompted=True)] = None,
) -> OneSecret:
    """Keep a secret, from a prompt or stdin, in the keyring for `fill --secret`."""
    check_name(name, "secret")
    address = urls.parse(urls.complete(origin))
    if address is None or address.scheme not in ("http", "https"):
        raise LsearchError("url_error", "--origin takes an http(s) address.")
    keyring, key = call.keyring, f"secret:{name}"
    keyring.get(key)  # With no keyring, say so before anything is typed.
    if not (value := value or call.ask_privately(f"Value of {name}: ")):
        raise LsearchError("invalid_argument", "The value is empty.", "Give it on stdin.")
    if totp:
        one_time_code(value)
    # The keyring's copy of the origin is the one that binds, so editing a file cannot move it.
    keyring.set(key, {"value": value, "origin": address.origin, "totp": totp})
    with call.hub.state.editing() as state:
        state.secrets[name] = {"origin": address.origin, "totp": totp}
    return {"secret": {"name": name, "origin": address.origin, "totp": totp}}


@action("secrets list", effect=Effect.INSPECTS)
def list_secrets(call: Call) -> SecretList:
    """List the secrets' names and origins."""
    saved = sorted(call.hub.state.read().secrets.items())
    return {"secrets": [{"name": n, "origin": s["origin"], "totp": s["totp"]} for n, s in saved]}


@action("secrets delete", effect=Effect.LOOSENS, example="shop", says="delete the secret {name}")
def delete_secret(call: Call, name: Name) -> DeletedSecret:
    """Remove a secret from the keyring."""
    if name not in call.hub.state.read().secrets:
        raise LsearchError("secret_not_found", f"There is no secret {one_line(name, 64)!r}.")
    call.keyring.delete(f"secret:{name}")
    with call.hub.state.editing() as state:
        state.secrets.pop(name, None)
    return {"deleted": name}

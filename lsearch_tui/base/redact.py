"""Recognising credentials by their names, wherever lsearch writes down what happened."""

import re
from urllib.parse import unquote

REDACTED = "<redacted>"
_SENSITIVE = re.compile(
    r"pass(?:word|wd|phrase|code)|secret|token|credential|cookie|authori[sz]ation|signature"
    r"|api.?key|access.?key|private.?key|sess(?:ion)?.?id|[cx]srf|card.?number"
    r"|(?:^|[^a-z])(?:pass|pwd?|pin|otp|totp|auth|key|sig|sid|session|jwt|code|cv[vc])(?:$|[^a-z])",
    re.IGNORECASE,
)
_USERINFO = re.compile(r"(?<=://)[^/?#\s]*@")
_PARAMETER = re.compile(r"(?<=[?&#;])([^=&#?;\s]{1,100})=([^&#\s]+)")
_JSON_FIELD = re.compile(r'("([\w .-]{1,100})"\s*:\s*)"(?:\\.|[^"\\])*+"')


def is_sensitive(name: str) -> bool:
    """Whether a header, parameter or field of this name is likely to carry a credential."""
    return bool(_SENSITIVE.search(name))


def redact_urls(text: str) -> str:
    """Hide the userinfo and the credential-like parameters of any URL in the text."""

    def parameter(found: re.Match[str]) -> str:
        return f"{found[1]}={REDACTED}" if is_sensitive(unquote(found[1])) else found[0]

    return _PARAMETER.sub(parameter, _USERINFO.sub("", text))


def redact_body(text: str) -> str:
    """Hide the credential-like fields of a form's or a JSON body."""

    def field(found: re.Match[str]) -> str:
        return f'{found[1]}"{REDACTED}"' if is_sensitive(found[2]) else found[0]

    is_json = text.lstrip().startswith(("{", "["))
    return _JSON_FIELD.sub(field, text) if is_json else redact_urls("?" + text)[1:]

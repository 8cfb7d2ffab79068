"""What counts as a credential: the one definition, which the page scripts are given too."""

import re
from functools import lru_cache

# These patterns are matched against `words_of` a name, and must also be valid in JavaScript.
_CARD_ABROAD = (
    r"(karten|kaart|kort|creditcard) ?(nummer|nr)\b|kortin ?numero|kártyaszám|kart numaras"
    r"|\b(n[uú]m[eé]ro?|num[aă]r(ul)?|n) ((de|do|da|di|della|la) ){0,2}(cart[ea]|cart[aã]o|tarjeta"
    r"|karty|cardului)\b|[cč][ií]slo (platební )?karty|номер (банковской )?карт|αριθμός κάρτας"
    r"|pr(ü|ue)f(nummer|ziffer|code)|(sicherheits|beveiligings) ?code|cryptogramme|turvakoodi"
    r"|\bc[oó]d(e|igo|ice)? d[ei] (s[eé]curit|seguridad|seguran|sicurezza)|kontrolcifre"
    r"|s(äkerhet|ikkerhe[td])s ?kod|kod (bezpiecze|zabezpiecz)|bezpečnostní kód|код безо?п[ае]"
)
_TYPED = (
    r"pass ?(word|wd|phrase|code)|^((user|login|new|old) ?)?pass( \d)?$|pwd\b"
    r"|\b(pw|m?pin|[th]?otp)(code)?\b"
    r"|\b(cc|(credit|debit)? ?card) ?(num|number|no|nr|code|csc|exp\w*)\b|^(credit|debit) ?card$"
    r"|\b(cvv|cvc|csc|cvn)\b|\b(2|two ?)fa(ctor)?\b|\bmfa\b"
    r"|\b(one ?time|security|verif\w+|auth\w*|sms|digit|login|recovery|backup) ?code\b"
    rf"|\bcard (verification|security)\b|{_CARD_ABROAD}"
)
_KEYS = r"(secret|token)$|\b(api|access|private|secret) ?key\b"
SECRET_FIELD = rf"{_TYPED}|{_KEYS}|^exp(iry|iration)?( (date|month|year))?$|\bmm yy"
# These say something about a credential, or only sound like one.
ORDINARY = (
    r" (type|name|username|email|address|length|count|url|uri|endpoint|method|hint|question"
    r"|policy|provider|title|mode|colou?r)$|^access control "
    r"|\b(page|next|continuation|max|total|prompt|completion|input|output) ?tokens?$"
    r"|\b(zip|post|postal|country|area|lang|language|currency|status|error|product|item|promo"
    r"|coupon|discount|source|sort|row|primary|public|cache|project|issue) (code|key)$"
)
# The letters are the Latin, Greek and Cyrillic ones.
WORD_BREAK = r"[^a-zA-Z\dÀ-ÖØ-öø-ɏΆ-ӿ]+|(?<=[a-z])(?=[A-Z])|(?<=[a-zA-Z])(?=\d)"
# Issuers' prefixes and lengths.
ISSUED_CARD = r"3[47]\d{13}|3[0689]\d{12}|(2[2-7]|3[0589]|5\d)\d{14}|(4\d|5[06-8]|6\d)\d{14,17}"

_IS_TYPED = re.compile(_TYPED)
_IS_ORDINARY = re.compile(ORDINARY)
_IS_CREDENTIAL = re.compile(
    rf"{_TYPED}|{_KEYS}|(secret|token|credential|cookie|signature)s?\b|authori[sz]ation|[cx]srf"
    r"|apikey|sess(ion)? ?(id|key)|\b(pass|auth|sig|sid|session|jwt|bearer)\b"
)
# In data these usually name a status or a field, so the value has to tell.
_IS_DOUBTFUL = re.compile(r"\b(code|key)\b")


def words_of(name: str) -> str:
    """`user[newPassword2]` is `user new password 2`."""
    return " ".join(re.sub(WORD_BREAK, " ", name).lower().split())


@lru_cache(maxsize=4096)
def _is(pattern: re.Pattern[str], name: str) -> bool:
    words = words_of(name)
    return bool(pattern.search(words)) and not _IS_ORDINARY.search(words)


def is_typed_secret(name: str) -> bool:
    """Whether this names a password, a PIN, a card's details or a one-time code."""
    return _is(_IS_TYPED, name[-100:])


def is_card_number(text: str) -> bool:
    """Whether this is a whole payment card number, by its issuer, length and check digit."""
    digits = re.sub(r"[\s.-]", "", text) if len(text) < 40 else ""
    if not re.fullmatch(ISSUED_CARD, digits):
        return False
    worths = (int(digit) * (1 + index % 2) for index, digit in enumerate(reversed(digits)))
    return sum(it - 9 if it > 9 else it for it in worths) % 10 == 0


def looks_issued(value: str) -> bool:
    return len(value) >= 16 or (len(value) >= 6 and any(map(str.isdigit, value)))


def is_sensitive(name: str, value: str | None = None) -> bool:
    """Whether a header, parameter or field of this name is likely to carry a credential."""
    name, may_be = name[-100:], value is None or looks_issued(value)
    return _is(_IS_CREDENTIAL, name) or (may_be and _is(_IS_DOUBTFUL, name))

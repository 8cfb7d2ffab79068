"""Links that do something when followed, such as delete or sign out, told by their words."""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

_VERBS = frozenset(
    """delete del remove rm destroy erase trash discard purge wipe empty clear drop cancel revoke
    unsubscribe unsub optout unfollow unlink leave deactivate disable terminate disconnect
    logout logoff signout signoff löschen loeschen entfernen abmelden ausloggen abbestellen kündigen
    supprimer effacer retirer annuler déconnexion deconnexion déconnecter désabonner désinscrire
    eliminar borrar quitar cancelar salir elimina rimuovi cancella esci disconnetti excluir apagar
    remover sair verwijder verwijderen uitloggen afmelden usuń wyloguj удалить выйти выход
    отписаться""".split()  # noqa: SIM905
)
# As often a noun or an adjective ("annual leave", "clear skies"), so they count only alone.
_AMBIGUOUS = frozenset({"del", "rm", "empty", "clear", "drop", "leave"})
_PLAIN_VERBS = _VERBS - _AMBIGUOUS
_THINGS = frozenset(
    {"all", "cart", "basket", "bag", "trash", "bin", "history", "cache", "table", "group", "item"}
)
_PHRASE = re.compile(
    r"\b(?:(?:log|sign|opt)\s?(?:me )?(?:out|off)|(?:end|close) (?:my |your )?(?:session|account)"
    r"|cerrar sesi[oó]n|dar(?:se|me)? de baja|move to (?:the )?(?:trash|bin))\b"
)
_SIGNS = re.compile("删除|刪除|移除|退出|登出|注销|退订|削除|ログアウト|삭제|로그아웃|🗑|^[×✕✖❌]$")
_OF_A_TITLE = frozenset({"how", "why", "what", "when", "about", "can", "a", "an"})
_NAMES_A_COMMAND = re.compile(r"_?(action|act|do|op|cmd|command|mode|method|task|route|r|a|func)")
_SEARCHES = re.compile(r"q|s|wd|query|search\w*|keywords?|term")
_MANUAL = re.compile(
    r"//(docs?|developers?|learn|help|support|\w+\.wikipedia)\.|/(docs?|documentation|wiki|reference"
    r"|manual|man|guides?|tutorials?|faq|library|dictionary|commands)/",
    re.IGNORECASE,
)
_LISTING = re.compile(
    r"/(tags?|blog|packages?|w|p|c|products?|category|comments|(19|20)\d\d/\d\d)/"
)
_ARTICLE = re.compile(
    r"/(questions|articles?)/\d+[/-][^/?]+-[^/?]+-|/(blob|tree|raw)/.+\.\w+($|[?#])", re.IGNORECASE
)
_ONLY_A_VIEW = re.compile(r"view|lang|hl|\w*locale|version|tabs?|utm_\w+", re.IGNORECASE)
_ONLY_GOES_BACK = re.compile(r"cancel|clear|discard|leave|[×✕✖]|annuler|cancelar", re.IGNORECASE)
_GLUED = re.compile(r"(delete|remove|destroy|logout|signout|unsubscribe)(?!ed|ing|rs)\w{2,}|delid")
_WORD = re.compile(r"[^\W\d_]+")
_LONGEST_NAME, _LONGEST_LABEL = 3, 6  # words


def _words(text: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()
    return _PHRASE.sub("logout", " ".join(_WORD.findall(spaced))).split()


def _commands(words: list[str], longest: int) -> bool:
    """A short phrase with such a verb anywhere, or a longer one that begins with it."""
    if not words or not _OF_A_TITLE.isdisjoint(words[:2]):
        return False
    if not _AMBIGUOUS.isdisjoint(words) and _THINGS.issuperset(set(words) - _AMBIGUOUS):
        return True
    verbs = words if len(words) <= longest else words[:1]
    return any(it in _PLAIN_VERBS or _GLUED.fullmatch(it) for it in verbs)


def names_a_command(parameter: str) -> bool:
    return bool(_NAMES_A_COMMAND.fullmatch(parameter.lower()))


def is_article(url: str) -> bool:
    """A question, a help page or a source file, whose name is only its subject."""
    return bool(_ARTICLE.search(url))


def is_documentation(url: str) -> bool:
    """Such pages are named after deleting and signing out, and do neither."""
    return bool(_MANUAL.search(url) or _LISTING.search(url)) and not is_specific(url)


def is_specific(url: str) -> bool:
    """Whether an address says which thing it means."""
    parts = urlsplit(url)
    names = (name for name, _ in parse_qsl(parts.query, keep_blank_values=True))
    path = re.sub(r"/(19|20)\d\d/\d\d(/\d\d)?(?=/)|(?<=/docs)/\d\d?(?=/.*\.html)", "", parts.path)
    return not all(map(_ONLY_A_VIEW.fullmatch, names)) or bool(re.search(r"/\d+(/|$)", path))


def link_acts(label: str, url: str) -> bool:
    """By its label. "Cancel" mostly leads back, and a manual has a page on "Delete"."""
    if not label_acts(label) or is_article(url) or (_MANUAL.search(url) and not is_specific(url)):
        return False
    return "?" in url or not _ONLY_GOES_BACK.fullmatch(label.strip())


def address_acts(url: str) -> bool:
    parts = urlsplit(url)
    names = [re.sub(r"\.\w+$", "", step) for step in unquote(parts.path).split("/")]
    for name, value in parse_qsl(parts.query, keep_blank_values=True):
        is_command = names_a_command(name) or (signs_out(value) and not _SEARCHES.fullmatch(name))
        names += [name, *value.split("/")] if is_command else [name]
    # A long name is an article's, unless the address also says which thing it means.
    names_one = is_specific(url)
    phrases = (it for it in map(_words, names) if names_one or len(it) <= _LONGEST_NAME)
    return any(_commands(words, _LONGEST_NAME) for words in phrases)


def label_acts(label: str) -> bool:
    is_sign = len(label) <= 2 * _LONGEST_LABEL and _SIGNS.search(label.strip())
    return bool(is_sign) or _commands(_words(label), _LONGEST_LABEL)


def signs_out(text: str) -> bool:
    return not {"logout", "logoff", "signout", "signoff"}.isdisjoint(_words(text))

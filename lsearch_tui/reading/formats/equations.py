"""Office's equations, written on one line."""

from lxml import etree

_SHAPES = {
    "f": "{num}/{den}",
    "sSup": "{e}^{sup}",
    "sSub": "{e}_{sub}",
    "sSubSup": "{e}_{sub}^{sup}",
    "sPre": "_{sub}^{sup}{e}",
    "limLow": "{e}_{lim}",
    "limUpp": "{e}^{lim}",
    "func": "{fName} {e}",
    "bar": "bar({e})",
}
_JOINED = {"m": "; ", "mr": ", ", "eqArr": "; "}


def _grouped(text: str) -> str:
    is_one = len(text) < 2 or text.isdigit() or text.isalpha()
    return text if is_one else f"({text})"


def linear(node: etree._Element) -> str:
    name = etree.QName(node).localname
    if name == "t":
        return node.text or ""
    if name.endswith("Pr") or name == "del":
        return ""
    children = [(etree.QName(it).localname, linear(it)) for it in node.iterchildren("{*}*")]
    texts = [text for tag, text in children if not tag.endswith("Pr")]
    parts = dict.fromkeys(("e", "num", "den", "sub", "sup", "lim", "fName", "deg"), "")
    parts |= {tag: _grouped(text) for tag, text in children}

    def sign(setting: str, usual: str) -> str:
        stated = node.find(f"{{*}}{name}Pr/{{*}}{setting}")
        return usual if stated is None else next(iter(stated.values()), usual)

    if name == "d":
        return sign("begChr", "(") + sign("sepChr", "|").join(texts) + sign("endChr", ")")
    if name == "rad":
        return f"{parts['e']}^(1/{parts['deg']})" if parts["deg"] else f"√{parts['e']}"
    if name == "nary":
        limits = "".join(mark + parts[it] for mark, it in (("_", "sub"), ("^", "sup")) if parts[it])
        return f"{sign('chr', '∫')}{limits} {parts['e']}"
    if name == "acc":
        return parts["e"] + sign("chr", "\u0302")
    if name == "f":  # The letters of `1/ab` would not say where the fraction ends.
        parts |= {tag: f"({text})" for tag, text in children if len(text) > 1 and text.isalpha()}
    return _SHAPES[name].format_map(parts) if name in _SHAPES else _JOINED.get(name, "").join(texts)

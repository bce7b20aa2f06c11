"""Office's equations, written on one line as a programmer would: `(a+b)/2`, `x^2`, `√(n)`."""

from infrastructure.documents.readers.xml import Element, attribute, name_of

_SIGNS_BEFORE = {"sub": "_", "sup": "^", "lim": "_", "den": "/"}


def linear(element: Element) -> str:
    """A structure that is not named here gives its text in order."""
    name = name_of(element)
    if name == "t":
        return element.text or ""
    if name.endswith("Pr") or name in ("del", "moveFrom"):
        return ""
    parts = [linear(child) for child in element if not name_of(child).endswith("Pr")]
    whole = "".join(parts)
    match name:
        case "num":
            return _grouped(whole)
        case "sub" | "sup" | "lim" | "den":
            return f"{_SIGNS_BEFORE[name]}{_grouped(whole)}" if whole else ""
        case "f" | "sSub" | "sSup" | "sSubSup" | "limLow" | "limUpp":
            return f"{whole} " if _is_followed_by_word(element) else whole
        case "deg":
            return f"[{whole}]" if whole else ""
        case "rad":
            return f"√{''.join(parts[:-1])}({''.join(parts[-1:])})"
        case "nary":
            return f"{_setting(element, 'chr', '∫')}{''.join(parts[:-1])} {''.join(parts[-1:])}"
        case "d":
            inner = _setting(element, "sepChr", "|").join(parts)
            return _setting(element, "begChr", "(") + inner + _setting(element, "endChr", ")")
        case "acc":
            return whole + _setting(element, "chr", "\u0302")
        case "bar":
            return f"bar({whole})"
        case "func" | "oMathPara":
            return " ".join(parts)
        case "mr":
            return ", ".join(parts)
        case "m" | "eqArr":
            return "; ".join(parts)
    return whole


def _grouped(text: str) -> str:
    return text if len(text) == 1 or text.isalnum() else f"({text})"


def _is_followed_by_word(element: Element) -> bool:
    following = element.getnext()
    return following is not None and "".join(following.itertext()).strip()[:1].isalnum()


def _setting(element: Element, name: str, default: str) -> str:
    found = element.find(f"{{*}}{name_of(element)}Pr/{{*}}{name}")
    return default if found is None else attribute(found, "val", default)

"""Confluence's storage format, which is HTML with elements of its own for macros and links."""

from bs4 import BeautifulSoup, Tag

from infrastructure.documents.readers.text import on_one_line

_MACROS = ("ac:structured-macro", "ac:macro")
_AS_HTML = {
    "ac:plain-text-body": "pre",
    "ac:task-list": "ul",
    "ac:task": "li",
    **dict.fromkeys(("ac:rich-text-body", "ac:layout-cell", "ac:caption", "ac:adf-content"), "div"),
}
_BOOKKEEPING = ("ac:task-id", "ac:task-uuid", "ac:adf-attribute")
_APPEARANCE = frozenset(
    {"language", "theme", "linenumbers", "firstline", "collapse", "icon", "colour", "subtle"}
    | {"width", "height", "align", "bgcolor", "bordercolor", "borderstyle", "borderwidth"}
    | {"titlebgcolor", "titlecolor", "serverid", "breakoutmode", "breakoutwidth"}
    | {"panelicon", "paneliconid", "panelicontext", "atlassian-macro-output-type"}
)
_NO_CONTENT = frozenset({"anchor", "toc"})
_TARGETS = ("content-title", "filename", "value", "username", "account-id", "userkey", "space-key")


def as_html(soup: BeautifulSoup) -> list[str]:
    """Rewrite its elements in place. Returns what the page shows that is not in the file."""
    elsewhere = set()
    for element in reversed(soup.find_all(lambda tag: tag.name.startswith(("ac:", "ri:")))):
        name = element.name
        if name in _MACROS:
            kind = str(element.get("ac:name", "macro"))
            has_body = element.find(["pre", "div"]) is not None
            if not (has_body or kind in (*_NO_CONTENT, "status", "code")):
                elsewhere.add(f"what the macro {kind!r} shows")
            _rewrite_macro(element, kind)
        elif name.startswith("ri:"):
            target = next(filter(None, (element.get(f"ri:{key}") for key in _TARGETS)), "")
            element.insert(0, f"{'@' * (name == 'ri:user')}{target} ")
        elif name == "ac:link":
            _rewrite_link(element)
        elif name == "ac:image":
            named = element.get("ac:alt") or element.get("ac:title") or ""
            element.string = f" [Picture: {on_one_line(f'{named} {element.text}')}] "
        elif name == "ac:emoticon":
            element.insert(0, f"({element.get('ac:name', '')})")
        elif name == "ac:task" and (status := element.find("ac:task-status")):
            box = "[x] " if status.extract().get_text().strip() == "complete" else "[ ] "
            (element.find("ac:task-body") or element).insert(0, box)
        elif name in _BOOKKEEPING and element.get("key") != "title":
            element.extract()
        elif name == "ac:adf-extension":
            _keep_one_form(element)
        element.name = _AS_HTML.get(name, name)
    return sorted(elsewhere)


def _rewrite_macro(macro: Tag, kind: str) -> None:
    """It becomes `[kind: parameters]`, and then its body."""
    parameters = {
        str(one.get("ac:name", "")): on_one_line(one.extract().get_text())
        for one in macro.find_all(["ac:parameter", "ac:default-parameter"])
    }
    said = [
        value if name in ("", "title") else f"{name}={value}"
        for name, value in parameters.items()
        if value and name.lower() not in _APPEARANCE
    ]
    if (code := macro.find("pre")) and parameters.get("language", "").isalnum():
        code["data-language"] = parameters["language"]
    if kind not in _NO_CONTENT and (said or not code):
        macro.insert(0, f" [{kind}: {', '.join(said)}] " if said else f" [{kind}] ")


def _rewrite_link(link: Tag) -> None:
    """It becomes its label and then, in brackets, what it leads to."""
    body = link.find(["ac:link-body", "ac:plain-text-link-body"])
    label = on_one_line(body.extract().get_text()) if body else ""
    target = on_one_line(link.get_text()) or label or str(link.get("ac:anchor", ""))
    link.string = f"{label} ({target})" if label and target not in label else label or target


def _keep_one_form(extension: Tag) -> None:
    """The newer editor writes an element twice, the second time as plain HTML."""
    node, fallback = extension.find("ac:adf-node"), extension.find("ac:adf-fallback")
    if node and fallback:
        (fallback if node.get_text().strip() else node).extract()

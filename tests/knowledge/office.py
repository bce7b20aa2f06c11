"""Word and PowerPoint files for the tests, written part by part."""

import io
import zipfile

_FORMATS = "http://schemas.openxmlformats.org"
_NAMESPACES = {
    "w": f"{_FORMATS}/wordprocessingml/2006/main",
    "m": f"{_FORMATS}/officeDocument/2006/math",
    "r": f"{_FORMATS}/officeDocument/2006/relationships",
    "p": f"{_FORMATS}/presentationml/2006/main",
    "a": f"{_FORMATS}/drawingml/2006/main",
    "c": f"{_FORMATS}/drawingml/2006/chart",
    "dgm": f"{_FORMATS}/drawingml/2006/diagram",
    "mc": f"{_FORMATS}/markup-compatibility/2006",
    "o": "urn:schemas-microsoft-com:office:office",
}


def part(root, inner, attributes=""):
    declared = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in _NAMESPACES.items())
    return f"<{root} {declared} {attributes}>{inner}</{root}>"


def package(parts, links):
    """`links` gives each part's targets by their kind. A target's id is its file's stem."""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
        for name, targets in links.items():
            folder, _, own = name.rpartition("/")
            listed = "".join(
                f'<Relationship Id="{target.rpartition("/")[2].partition(".")[0]}" '
                f'Type="{_NAMESPACES["r"]}/{kind}" Target="{target}"/>'
                for kind, target in targets
            )
            namespace = f"{_FORMATS}/package/2006/relationships"
            listing = f'<Relationships xmlns="{namespace}">{listed}</Relationships>'
            archive.writestr(f"{folder}/_rels/{own}.rels", listing)
    return file.getvalue()


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*inner):
    return f"<w:p>{''.join(one if one.startswith('<') else run(one) for one in inner)}</w:p>"


def word(body, **beside):
    """Each other part is named for its kind."""
    roots = {"header": "w:hdr", "footer": "w:ftr"}
    parts = {
        f"word/{kind}.xml": part(roots.get(kind, f"w:{kind}"), inner)
        for kind, inner in beside.items()
    }
    parts["word/document.xml"] = part("w:document", f"<w:body>{body}</w:body>")
    return package(parts, {"word/document.xml": [(kind, f"{kind}.xml") for kind in beside]})


def text_body(*lines):
    return "".join(f"<a:p><a:r><a:t>{line}</a:t></a:r></a:p>" for line in lines)


def shape(*lines, placeholder=None):
    kind = f'<p:ph type="{placeholder}"/>' if placeholder else ""
    return (
        f"<p:sp><p:nvSpPr><p:nvPr>{kind}</p:nvPr></p:nvSpPr>"
        f"<p:txBody>{text_body(*lines)}</p:txBody></p:sp>"
    )


def slide(*shapes, attributes=""):
    return part("p:sld", f"<p:cSld><p:spTree>{''.join(shapes)}</p:spTree></p:cSld>", attributes)


def deck(slides, beside=None, links=None):
    """The slides are shown in the order given, whatever their parts are named."""
    listed = "".join(f'<p:sldId id="9" r:id="{name}"/>' for name in slides)
    parts = {f"ppt/slides/{name}.xml": text for name, text in sorted(slides.items())}
    parts["ppt/presentation.xml"] = part("p:presentation", f"<p:sldIdLst>{listed}</p:sldIdLst>")
    main = [("slide", f"slides/{name}.xml") for name in sorted(slides)]
    main += [("commentAuthors", "people.xml")] * ("ppt/people.xml" in (beside or {}))
    return package(parts | (beside or {}), {"ppt/presentation.xml": main, **(links or {})})

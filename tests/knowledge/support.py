"""Pages and documents for the tests."""

import io
import zipfile

import yaml
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from domain.knowledge.manifest import manifest_of
from domain.knowledge.page_set import PageSet
from domain.knowledge.shortlist import Ask, shortlist
from domain.limits import Limits
from infrastructure.documents.pages import read_page
from tests.support import ROOT, TODAY

EXAMPLE = ROOT / "examples" / "corpus"


def page(type, title="Token rotation", body="", **fields):
    front = yaml.safe_dump({"type": type, "title": title, **fields}, allow_unicode=True)
    return f"---\n{front}---\n\n{body}\n"


def read(text, path="patterns/one.md"):
    return read_page(path, text, "", "", Limits())


def page_set(files):
    return PageSet([read(text, path) for path, text in files.items()], TODAY)


def manifest(files, task="rotate the token", **ask):
    asked = Ask(task, **ask)
    return manifest_of(asked, TODAY, shortlist(page_set(files), asked))


def reasons(entries):
    return {entry.stem: entry.reason for entry in entries}


def stems(made):
    return [entry.stem for entry in made.selected]


def pdf(*pages, password=None):
    """A page of None has no text, like a scan."""
    writer = PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    for text in pages:
        sheet = writer.add_blank_page(600, 800)
        if text:
            fonts = DictionaryObject({NameObject("/F1"): font})
            sheet[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
            content = DecodedStreamObject()
            content.set_data(f"BT /F1 12 Tf 50 700 Td ({text}) Tj ET".encode())
            sheet.replace_contents(content)
    if password is not None:
        writer.encrypt(password, "owner")
    writer.write(file := io.BytesIO())
    return file.getvalue()


def docx(*paragraphs):
    """Each paragraph is its style and its text."""
    body = "".join(
        f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'
        for style, text in paragraphs
    )
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        document = f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
        archive.writestr("word/document.xml", document)
    return file.getvalue()

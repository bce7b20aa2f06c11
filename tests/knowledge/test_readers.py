"""Whatever a document says is in its text, or is reported."""

import io
import shutil

import pytest
from msgspec.structs import replace
from pypdf import PdfWriter
from pypdf.annotations import FreeText, Link
from pypdf.generic import NameObject, NumberObject

from application.core.session import writing
from application.knowledge.ingestion import Ingest
from domain.entities.source import SOURCE, source_document
from domain.errors import Invalid
from domain.limits import Limits
from domain.maps.facts import document_blobs
from infrastructure.documents.formats import convert
from infrastructure.documents.readers.hyphens import rejoined
from tests.knowledge.office import deck, paragraph, part, run, shape, slide, text_body, word
from tests.knowledge.support import pdf
from tests.support import Repo


def read(suffix, data):
    return convert(suffix, data.encode() if isinstance(data, str) else data, Limits())


def lines(converted):
    return [" ".join(line.split()) for line in converted.text.split("\n") if line.strip()]


@pytest.fixture
def ingested(store, tmp_path):
    def ingest(name, data):
        assert store.ingest(Repo(tmp_path / "docs").write({name: data}).path).problems == []
        return lambda query: store.checkout_client.search(None, query).results

    return ingest


def macro(name, body="", **parameters):
    named = (f'<ac:parameter ac:name="{k}">{v}</ac:parameter>' for k, v in parameters.items())
    return f'<ac:structured-macro ac:name="{name}">{"".join(named)}{body}</ac:structured-macro>'


def plain_body(text):
    return f"<ac:plain-text-body><![CDATA[{text}]]></ac:plain-text-body>"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (
            macro(
                "code", plain_body("# drain\nif a > b && <c>: go()"), language="sh", theme="Dark"
            ),
            ["```sh", "# drain", "if a > b && <c>: go()", "```"],
        ),
        (macro("noformat", plain_body("a]]]]><![CDATA[>b ```")), ["````", "a]]>b ```", "````"]),
        (
            macro("warning", "<ac:rich-text-body><p>Hot</p></ac:rich-text-body>", title="Mind"),
            ["[warning: Mind]", "Hot"],
        ),
        (f"<p>Is {macro('status', title='DONE', colour='Green')}</p>", ["Is [status: DONE]"]),
        (
            '<p>See <ac:link><ri:page ri:content-title="Tides" /></ac:link> and <ac:link>'
            '<ri:attachment ri:filename="map.pdf" /><ac:plain-text-link-body><![CDATA[the map]]>'
            '</ac:plain-text-link-body></ac:link> by <time datetime="2026-03-10" /> sharp</p>',
            ["See Tides and the map (map.pdf) by 2026-03-10 sharp"],
        ),
        (
            "<ac:task-list><ac:task><ac:task-id>7</ac:task-id><ac:task-status>complete"
            "</ac:task-status><ac:task-body>Moor</ac:task-body></ac:task></ac:task-list>",
            ["* [x] Moor"],
        ),
        ("<p><![CDATA[x > y]]></p>", ["x > y"]),
        ('<script type="syntaxhighlighter"><![CDATA[a &lt; b]]></script>', ["```", "a < b", "```"]),
        ('<p><a href="https://example.org/a">Docs</a></p>', ["[Docs](https://example.org/a)"]),
        ('<img alt="A lock"><svg><text>Gate</text></svg>', ["[Picture: A lock] [Diagram: Gate]"]),
        ('<div role="tabpanel" hidden>pnpm</div><div hidden>menu</div>', ["pnpm"]),
        (
            "<aside>Owned by Ops</aside><main><h1>Locks</h1></main>",
            ["# Locks", "## Elsewhere on the page", "Owned by Ops"],
        ),
        (
            "<p>10<sup>3</sup>&nbsp;re&shy;tries</p><p># no heading</p>",
            ["10^3 retries", r"\# no heading"],
        ),
    ],
)
def test_html_and_confluence_pages_lose_nothing(markup, expected):
    converted = read(".html", markup)

    assert (lines(converted), converted.remarks, converted.left_out) == (expected, (), ())


def test_a_macro_that_shows_something_from_elsewhere_is_named():
    converted = read(".html", macro("jira", key="OPS-12") + '<img src="a.png">')

    assert lines(converted) == ["[jira: key=OPS-12]"]
    assert converted.left_out == ("1 picture", "what the macro 'jira' shows")


def math(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


def test_word_equations_keep_their_structure():
    power = f"<m:sSup><m:e>{math('days')}</m:e><m:sup>{math('2')}</m:sup></m:sSup>"
    fraction = f"<m:f><m:num>{math('a+')}{power}</m:num><m:den>{math('365')}</m:den></m:f>"
    root = f"<m:rad><m:deg/><m:e>{math('n')}</m:e></m:rad>"
    shown = f"<m:oMathPara><m:oMath>{math('x=')}{root}</m:oMath></m:oMathPara>"

    converted = read(".docx", word(paragraph("Pay ", f"<m:oMath>{fraction}</m:oMath>") + shown))

    assert lines(converted) == ["Pay (a+days^2)/365", "x=√(n)"]


def test_all_that_lies_around_the_text_of_a_word_document_is_read():
    box = f"<w:txbxContent>{paragraph('Boxed')}</w:txbxContent>"
    forms = (
        f"<mc:AlternateContent><mc:Choice><w:drawing>{box}</w:drawing></mc:Choice>"
        f"<mc:Fallback><w:pict>{box}</w:pict></mc:Fallback></mc:AlternateContent>"
    )
    notes = '<w:r><w:commentReference w:id="0"/><w:footnoteReference w:id="2"/></w:r>'
    document = word(
        paragraph("Moor at ", f"<w:fldSimple>{run('berth 4')}</w:fldSimple>", notes)
        + paragraph(f"<w:r>{forms}</w:r>"),
        comments=f'<w:comment w:id="0" w:author="Reviewer">{paragraph("Why?")}</w:comment>'
        f'<w:comment w:id="1">{paragraph("Loose")}</w:comment>',
        footnotes=f'<w:footnote w:id="2">{paragraph(f"<m:oMath>{math(7)}</m:oMath>")}</w:footnote>',
        header=paragraph("Draft"),
        footer=paragraph("3"),
    )

    assert lines(read(".docx", document)) == [
        *("Moor at berth 4[1]", "[Comment by Reviewer: Why?]", "Boxed"),
        *("[Comment: Loose]", "[Header: Draft]", "1. 7"),
    ]


@pytest.mark.parametrize(
    "form",
    [
        '<w:pPr><w:pStyle w:val="SourceCode"/></w:pPr><w:r>@</w:r>',
        '<w:r><w:rPr><w:rFonts w:ascii="Courier New"/><w:b/></w:rPr>@</w:r>',
    ],
)
def test_code_in_a_word_document_keeps_its_lines_and_indentation(form):
    code = ["# drain first", "if full:", "    drain()", "stop()"]
    typed = (form.replace("@", f'<w:t xml:space="preserve">{line}</w:t>') for line in code)

    converted = read(".docx", word(paragraph("Run:") + "".join(map(paragraph, typed))))

    assert converted.text.split("\n") == ["Run:", "", "```", *code, "```", ""]


@pytest.mark.parametrize("gap", ['<w:br w:type="page"/>', "<w:cr/>", '<w:ptab w:leader="dot"/>'])
def test_words_on_each_side_of_a_break_stay_apart(gap):
    converted = read(".docx", word(paragraph("late", f"<w:r>{gap}</w:r>", "fee")))

    assert converted.text.split() == ["late", "fee"]


def test_a_drop_down_field_gives_its_choice_and_twice_struck_text_is_marked():
    struck = "<w:r><w:rPr><w:dstrike/></w:rPr><w:t>Draft</w:t></w:r>"
    field = (
        '<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:ddList><w:result w:val="1"/>'
        '<w:listEntry w:val="Accepted"/><w:listEntry w:val="Rejected"/></w:ddList></w:ffData>'
        '</w:fldChar></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'
    )

    assert lines(read(".docx", word(paragraph(struck, " ", field)))) == ["~~Draft~~ Rejected"]


def test_the_letter_case_of_tags_makes_no_difference():
    link = '<AC:LINK><RI:PAGE RI:CONTENT-TITLE="Runbook"/></AC:LINK>'
    cue = "00:01.000 --> 00:02.000\n<V Chair>Agreed.</V>"

    assert lines(read(".html", link)) == ["Runbook"]
    assert lines(read(".vtt", cue)) == ["[00:00:01] Chair: Agreed."]


def test_tracked_changes_are_accepted_and_what_was_not_read_is_counted():
    deleted = "<w:del><w:r><w:delText>ten</w:delText></w:r></w:del>"
    drawn = "<w:r><w:drawing><a:blip/></w:drawing><w:object><o:OLEObject/></w:object></w:r>"
    unknown = f"<w:novelty>{run('Lost')}</w:novelty>"

    converted = read(
        ".docx", word(paragraph("Wait ", deleted, f"<w:ins>{run('six')}</w:ins>", drawn, unknown))
    )

    assert lines(converted) == ["Wait six"]
    assert converted.left_out == ("1 picture", "1 tracked deletion")
    assert converted.remarks == (
        "could not read 1 embedded file",
        "could not read 1 'novelty' element",
    )


def voyage():
    cells = "".join(f"<a:tc><a:txBody>{text_body(one)}</a:txBody></a:tc>" for one in ("Oslo", "3"))
    series = "<c:ser><c:tx><c:v>Cargo</c:v></c:tx><c:val><c:v>4</c:v><c:v>9</c:v></c:val></c:ser>"
    notes = shape("Mention the tide") + shape("2", placeholder="sldNum")
    return deck(
        {
            "slide9": slide(shape("All aboard"), shape("Voyage", placeholder="ctrTitle")),
            "slide2": slide(
                shape("Ports", placeholder="title"),
                f"<p:grpSp><p:grpSp>{shape('Nested')}</p:grpSp></p:grpSp>",
                f"<p:graphicFrame><a:tbl><a:tr>{cells}</a:tr></a:tbl></p:graphicFrame>",
                '<p:graphicFrame><c:chart r:id="chart"/><dgm:relIds r:dm="art"/></p:graphicFrame>',
            ),
            "slide3": slide("<p:pic><a:blip/></p:pic>"),
            "slide1": slide(shape("# reboot", "the winch"), attributes='show="0"'),
        },
        {
            "ppt/notes.xml": part("p:notes", notes),
            "ppt/chart.xml": part("c:chartSpace", series),
            "ppt/art.xml": part("dgm:dataModel", text_body("Load")),
            "ppt/said.xml": part("p:cmLst", '<p:cm authorId="1"><p:text>Which?</p:text></p:cm>'),
            "ppt/people.xml": part("p:cmAuthorLst", '<p:cmAuthor id="1" name="Reviewer"/>'),
        },
        {
            "ppt/slides/slide2.xml": [
                *(("notesSlide", "../notes.xml"), ("comments", "/ppt/said.xml")),
                *(("chart", "../chart.xml"), ("diagramData", "../art.xml")),
            ]
        },
    )


def test_a_deck_is_read_in_the_order_of_the_show_with_all_that_its_slides_hold():
    converted = read(".pptx", voyage())

    assert lines(converted) == [
        *("# Voyage", "All aboard", "# Ports", "Nested", "| Oslo | 3 |", "Cargo | 4, 9", "Load"),
        *("Notes: Mention the tide", "[Comment by Reviewer: Which?]"),
        *("[Hidden slide]", "# reboot", "the winch"),
    ]
    assert converted.left_out == ("1 picture", "slide 3, with no text")


def test_a_result_gives_its_slide(ingested):
    search = ingested("trip.pptx", voyage())

    assert [(hit.page, hit.label) for word in ("tide", "winch") for hit in search(word)] == [
        (2, "docs/trip.pptx Voyage: Ports (slide 2)"),
        (4, "docs/trip.pptx Voyage (slide 4)"),
    ]


def typeset(*lines):
    return pdf(") Tj 0 -14 Td (".join(lines))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a main-\ntenance, then\nmaintenance\n", "a maintenance,\nthen\nmaintenance\n"),
        ("long-\nterm and long-term\n", "long-term\nand long-term\n"),
        ("use --dry-\nrun\n", "use --dry-run\n"),
        ("https://example.org/har-\nbour\n", "https://example.org/har-bour\n"),
        ("non-\nEuropean\n", "non-European\n"),
        ("har\xad\nbour\n", "harbour\n"),
        ("an off-\nshore main-\ntenance\n", "an off\xadshore\nmain\xadtenance\n"),
        ("state-\nof-the-\nart\n", "state\xadof-the\xadart\n"),
        ("har-\n7\n\f\nbour dues\n", "har\xadbour\n7\n\f\ndues\n"),
        ("this -\nand 1990-\n1995\n", "this -\nand 1990-\n1995\n"),
    ],
)
def test_a_word_broken_at_the_end_of_a_line_is_put_together(text, expected):
    assert rejoined(text) == expected


@pytest.mark.parametrize("end", ["¬\n", "\u2011\n", "-\n\n"])
def test_other_ways_of_breaking_a_word_are_put_together(end):
    assert rejoined(f"over{end}due fees\n") == "over\xaddue\nfees\n"


def test_a_broken_word_is_found_as_one_word_and_as_two(ingested):
    search = ingested("a.pdf", typeset("Plan the main-", "tenance of cross-", "border ferries."))

    for query in ('"maintenance of"', '"cross-border ferries"', "ferries AND border"):
        assert len(search(query)) == 1, query
    assert "the **maintenance** of" in search("maintenance")[0].snippet
    assert "of **cross-border** ferries" in search("cross-border")[0].snippet


def test_thai_words_that_are_all_stop_words_are_found_as_that_very_text(ingested):
    search = ingested("stock.md", "# คลัง\n\nสินค้าไม่มีแล้ว\n")

    assert [hit.snippet for hit in search("ไม่มี")] == ["# คลัง สินค้า**ไม่มี**แล้ว"]


def edited(data, edit):
    edit(writer := PdfWriter(clone_from=io.BytesIO(data)))
    writer.write(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("written", "title"), [("Port rules", "Port rules"), ("untitled", "a"), ("draft2.docx", "a")]
)
def test_a_pdf_has_the_title_that_its_author_gave_it_or_else_its_name(ingested, written, title):
    data = typeset("Run this:", "# stop the winch", "winchctl halt")

    search = ingested("a.pdf", edited(data, lambda it: it.add_metadata({"/Title": written})))

    assert [(hit.name, hit.lines) for hit in search("winchctl")] == [(f"{title} (page 1)", (2, 4))]


def test_what_lies_over_a_pdf_is_read_and_its_attachments_are_reported():
    def annotate(writer):
        writer.add_annotation(0, FreeText(text="Too low", rect=(0, 0, 9, 9)))
        writer.add_annotation(0, Link(url="https://example.org/dues", rect=(0, 0, 9, 9)))
        writer.add_attachment("dues.csv", b"1")

    converted = read(".pdf", edited(pdf(r"\256ve dues"), annotate))

    assert lines(converted) == [
        "five dues",
        "[Comment: Too low]",
        "[Link: https://example.org/dues]",
    ]
    assert converted.remarks == ("its attachment 'dues.csv' was not read",)


def test_a_pdf_whose_fonts_name_no_letters_is_reported():
    converted = read(".pdf", pdf(r"A \001 in the text", r"\001\002\003\004"))

    [remark] = converted.remarks
    assert converted.left_out == ("5 unnamed characters",)
    assert remark.startswith("the fonts on page 2 do not say")


def test_damage_beside_the_text_of_a_pdf_does_not_lose_the_text():
    def damage(writer):
        writer.pages[0][NameObject("/Annots")] = NumberObject(3)
        writer.root_object[NameObject("/Names")] = NumberObject(3)

    assert lines(read(".pdf", edited(pdf("Dues"), damage))) == ["Dues"]


SAID = ["[00:00:05] Chair: Do we move to Postgres?", "[01:02:03] Ops Lead: Yes, if a < b & c."]
MEETINGS = {
    "zoom": "WEBVTT\n\n1\n00:00:05.000 --> 00:00:07.000\nChair: Do we\n\n"
    "2\n00:00:07.100 --> 00:00:09.000\nChair: move to Postgres?\n\n"
    "3\n01:02:03.000 --> 01:02:05.000\nOps Lead: Yes, if a < b & c.\n",
    "teams": "WEBVTT\n\n9f1c-77/12-0\n0:0:5.0 --> 0:0:9.0\n"
    "<v Chair>Do we move\nto Postgres?</v>\n\n"
    "9f1c-77/13-0\n01:02:03.000 --> 01:02:05.000\n<v.loud Ops Lead>Yes, if a &lt; b &amp; c.</v>",
    "meet": "1\n00:00:05,000 --> 00:00:09,000\n(Chair)\nDo we move to Postgres?\n-\n\n"
    "2\n01:02:03,000 --> 01:02:05,000\n(Ops Lead)\n<i>Yes</i>, if a < b & c.\n",
    "sbv": "0:00:05.000,0:00:09.000\nChair: Do we move to Postgres?\n\n"
    "1:02:03.000,1:02:05.000\nOps Lead: Yes, if a < b & c.\n",
    "unspaced": "1\n00:05,000 --> 00:09,000\nChair: Do we move to Postgres?\n"
    "2\n01:02:03,000 --> 01:02:05,000\n{\\an8}Ops Lead:\nYes, if a < b & c.\n",
    "rolling": "WEBVTT\nKind: captions\n\nSTYLE\n::cue {}\n\n"
    "00:05.000 --> 00:07.000 align:start\n \n"
    "Do<00:00:05.500><c> we</c>\n\n00:07.000 --> 00:07.010\nDo we\n \n\n"
    "00:07.010 --> 00:09.000\nDo we\nmove<00:00:08.000><c> on</c>\n",
}


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r\r\n"])
@pytest.mark.parametrize("style", ["zoom", "meet", "sbv", "unspaced"])
def test_a_transcript_gives_each_speaker_and_time(style, ending):
    assert lines(read(".srt", MEETINGS[style].replace("\n", ending))) == SAID


def test_voices_and_rolling_captions_are_read():
    assert lines(read(".vtt", MEETINGS["teams"].encode("utf-16"))) == SAID
    assert lines(read(".vtt", MEETINGS["rolling"])) == ["[00:00:05] Do we move on"]


def test_a_cue_with_broken_times_is_kept_and_reported():
    converted = read(".vtt", f"{MEETINGS['zoom']}\nNOTE checked\n\n01:0x:09 --> 01:03:00\nAgreed.")

    assert lines(converted)[-1].endswith("Agreed.")
    assert "first on line 17" in converted.remarks[0]
    assert converted.left_out == ("1 NOTE comment",)


def test_a_result_gives_the_time_and_speaker_of_its_line(ingested):
    long = f"4\n01:05:00.000 --> 01:06:00.000\nChair: {'Well. ' * 80}Use pgbouncer.\n"
    search = ingested("call.vtt", f"{MEETINGS['zoom']}\n{long}")

    [hit] = search("pgbouncer")

    assert (hit.label, hit.time) == ("docs/call.vtt call (from 00:00:05)", "01:05:00")
    assert hit.snippet.startswith("[01:05:00] Chair: …Well.")
    assert len(search('"we move"')) == 1


@pytest.mark.parametrize(
    ("suffix", "data", "cause"),
    [
        (".vtt", "Only words", "no cue with its times"),
        (".pptx", b"\xd0\xcf\x11\xe0", "encrypted"),
        (".pptx", word(""), "no .pptx file"),
        (".pptx", deck({"slide1": slide("<p:pic><a:blip/></p:pic>")}), "no text, only pictures"),
        (".docx", word(paragraph("<w:r><w:pict><a:blip/></w:pict></w:r>")), "only 1 picture"),
    ],
    ids=range(5),
)
def test_a_file_with_nothing_to_read_is_refused_with_the_cause(suffix, data, cause):
    with pytest.raises(Invalid, match=cause):
        read(suffix, data)


def test_a_file_that_an_older_release_cut_otherwise_is_cut_again(store, tmp_path):
    docs = Repo(tmp_path / "docs").write({"a.md": "# Gulls\n\nThey nest.\n"})
    store.ingest(docs.path)

    def cut_as_before(context, request):
        with writing(context, request) as session:
            [(id, source)] = session.every(SOURCE)
            text, facts = source_document(source)
            older = replace(facts, parts=(replace(facts.parts[0], name="Older"),))
            session.save(SOURCE, id, source, document_blobs(text, older))

    store.call(cut_as_before, Ingest("default"))
    shutil.rmtree(store.home / "cache/arrays")  # an upgrade reads no older release's cache
    assert store.checkout_client.search(None, "nest").results[0].name == "Older"

    assert (store.ingest(docs.path).changed, store.ingest(docs.path).unchanged) == (1, 1)
    assert store.checkout_client.search(None, "nest").results[0].name == "Gulls"

"""SGML, feeds, XML in folders, and mailboxes."""

import pytest

import tui_ir


def read(source):
    collection = tui_ir.open(source)
    return {id: collection[id] for id in collection}


STORY = (
    '<REUTERS TOPICS="YES" NEWID="{}">\n<TOPICS><D>tin</D><D>zinc</D></TOPICS>\n<TEXT>&#2;\n'
    "<TITLE>AT&T &lt;T></TITLE>\n<BODY>Ore fell.\n&#3;</BODY></TEXT>\n</REUTERS>\n"
)


def test_sgml_stories(write):
    text = '<!DOCTYPE lewis SYSTEM "lewis.dtd">\n' + STORY.format(1) + STORY.format(2)
    story = {"reuters_topics": "YES", "title": "AT&T <T>", "topics": ["tin", "zinc"]}
    assert read(write("a.sgm", text)) == dict.fromkeys("12", story | {"text": "Ore fell."})
    assert list(read(write("a.txt", STORY.format(1) + STORY.format(2)))) == ["1", "2"]
    with pytest.raises(tui_ir.SourceError, match="line 9: unbalanced <reuters>"):
        read(write("cut.sgm", text.removesuffix("</REUTERS>\n")))


def test_docs_with_attributes_and_no_root(write):
    text = "".join(f'<doc id="{n}" title="T{n}">\na < b\n</doc>\n' for n in (1, 2))
    assert read(write("wiki_00", text))["2"] == {"title": "T2", "text": "a < b"}


@pytest.mark.parametrize(
    ("text", "id"),
    [
        ('<add><doc><field name="id">o1</field><field name="n">3</field></doc></add>', "o1"),
        ("<oven><make>Hob</make><n>3</n></oven>", "a.xml"),
        (
            '<response><lst name="h"><int name="status">0</int></lst><result><doc>'
            '<str name="id">o1</str><arr name="n"><int>3</int></arr></doc></result></response>',
            "o1",
        ),
    ],
)
def test_xml_of_one_record_keeps_its_fields_in_a_folder(folder, text, id):
    assert read(folder({"a.xml": text, "b.txt": "sol"}))[id]["n"] == "3"
    assert tui_ir.open(folder({})).source.sole_ids.get("a.xml", "a.xml") == id


@pytest.mark.parametrize(
    "item",
    [
        "<m:title>Photo</m:title><m:content><m:credit>AP</m:credit></m:content>"
        "<m:description>A bird</m:description><title>Owls</title><description>Hoot</description>",
        "<itunes:title>One</itunes:title><title>Owls</title><description>Hoot</description>",
        "<m:group><m:title>Owls</m:title><m:description>Hoot</m:description></m:group>",
    ],
)
def test_an_entrys_own_words_go_before_those_of_its_media(write, item):
    feed = (
        f'<rss xmlns:m="http://search.yahoo.com/mrss/"><channel><item>{item}</item></channel></rss>'
    )
    assert list(read(write("a.rss", feed)).values()) == [{"title": "Owls", "text": "Hoot"}]


@pytest.mark.parametrize("separator", ["From ", "From", "From - ", "From a@example.org"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_bare_from_line_begins_a_message_and_a_sentence_does_not(write, separator, newline):
    message = f"{separator}\nSubject: hi\n\nFrom now on\nNote: none\n\n".replace("\n", newline)
    fields = {"subject": "hi", "text": "From now on\nNote: none"}
    assert read(write("inbox", message * 2)) == {"inbox#1": fields, "inbox#2": fields}

import re

import pytest

import tui_ir
from tui_ir.reading.formats.topics import read_topics

PUBLISHED = [
    ("q", ".I 1\n.W\nel\nniño\n.N\n1. Asker\n.I 2\n.W\npan, vino\n"),
    (
        "q",
        "<top>\n<num> Number: 1\n<title> el niño\n<desc> Description:\nsol\n</top>\n"
        "<top><num>2</num><query>pan, vino</query><querytime>noon</querytime></top>",
    ),
    ("q.jsonl", '{"_id": "1", "text": "el niño"}\n{"_id": 2.0, "text": "pan, vino"}\n'),
    ("q", "QN 1\nQU el\n   niño\nNR 00001\nRD  139 1222\n\nQN 2\nQU pan, vino\nNR 00000\n"),
    (
        "q.xml",
        '<!DOCTYPE FILEQUERY SYSTEM "queries.dtd">\n'
        "<FILEQUERY><QUERY><QueryNumber>1</QueryNumber><QueryText>el niño</QueryText>"
        "<Results>2</Results><Records><Item score='1222'>139</Item><Item score='0001'>7</Item>"
        "</Records></QUERY><QUERY><QueryNumber>2</QueryNumber><QueryText>pan, vino</QueryText>"
        "</QUERY></FILEQUERY>",
    ),
    (
        "q",
        '<webtrack>\n<topic number="1"><query>el niño</query><description>sol</description></topic>'
        '<topic number="2"><query>pan, vino</query></topic></webtrack>',
    ),
]
LISTED = [
    ("q.tsv", "1\tel niño\r\n2\tpan, vino\r\n"),
    ("q.txt", '1\tel niño\t\n2\t"pan, vino"\t\n'),
    ("q.tsv", '"qid"\t"query"\n1\t"el niño"\n2\t"pan, vino"\n'),
    ("q.csv", "Consultas;\n\nConsulta;ID\nel niño;1\npan, vino;2\n"),
    ("q.csv", "query\nel niño\npan, vino\n"),
    ("q.csv", '1,el niño\n2,"pan, vino"\n'),
    ("q.txt", '1,el niño\n2,"pan, vino"\n'),
    ("q.csv", 'id,query\n1.0,el\tniño\n2.0,"pan, vino"\n'),
    ("q.csv", "1,el niño\n2,pan, vino\n"),
    ("q", 'qid,query\n1,el niño\n2,"pan, vino"\n'),
    ("q.txt", "# mine\n1. el niño\n2. pan, vino\n"),
    ("q.txt", "1 el niño\n2 pan, vino\n"),
    ("q.txt", "el niño\n\npan, vino\n"),
    ("q.txt", "query\nel niño\npan, vino\n"),
    ("q.txt", "qid query\n1 el niño\n2 pan, vino\n"),
    ("q.json", '{"1": "el niño",\n "2": "pan, vino"}'),
    ("q.json", '["el niño", "pan, vino"]'),
    ("q.jsonl", '{"id": 1, "query": "el niño"}\n{"id": 2, "query": "pan, vino"}\n'),
]


def queries(path, **options):
    return {id: topic.query for id, topic in read_topics(path, **options).items()}


@pytest.mark.parametrize(("name", "text"), PUBLISHED + LISTED)
def test_only_lists_and_tables_are_in_the_query_language(write, name, text):
    path = write(name, text)
    assert queries(path) == {"1": "el niño", "2": "pan, vino"}
    assert {topic.typed for topic in read_topics(path).values()} == {(name, text) in LISTED}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Julius Caesar\twho dies\nLear\tfool\n", {"Julius Caesar": "who dies", "Lear": "fool"}),
        ("1984 orwell\n", {"1": "1984 orwell"}),
        ("1984 orwell\nclarke\n", {"1": "1984 orwell", "2": "clarke"}),
        ("query\n1984 orwell\n2001 clarke\n", {"1": "1984 orwell", "2": "2001 clarke"}),
        ("mp3 player\nps5 games\n", {"1": "mp3 player", "2": "ps5 games"}),
        ("1984\n2001\n", {"1": "1984", "2": "2001"}),
        ("301 owls\n302 bees\n", {"301": "owls", "302": "bees"}),
        ("7) owls\n12) bees\n", {"7": "owls", "12": "bees"}),
        ("owl\tbarn owl\nbook\ttitle\n", {"owl": "barn owl", "book": "title"}),
        ("sun\nbook, title\n", {"1": "sun", "2": "book, title"}),
        ("q1\ttitle\nq2\ttext\n", {"q1": "title", "q2": "text"}),
        ('1\t"barn owl"\n2\t"""bee"" dance"\n', {"1": '"barn owl"', "2": '"bee" dance'}),
        ('"barn owl" -diet\n', {"1": '"barn owl" -diet'}),
        ("[1990 TO 2000]\n", {"1": "[1990 TO 2000]"}),
        ("query,docid,rating\nowl,a,3\nowl,b,\nbee\n", {"owl": "owl", "bee": "bee"}),
    ],
)
def test_ids_and_queries_are_told_apart(write, text, expected):
    assert queries(write("topics.txt", text)) == expected


def test_an_export_says_of_each_topic_whether_it_was_typed(write):
    text = '{"id": 1, "query": "a", "syntax": "tui-ir"}\n{"id": 2, "query": "b", "syntax": ""}\n'
    for typed in True, False:
        topics = read_topics(write("t.jsonl", text), typed).values()
        assert [topic.typed for topic in topics] == [True, False]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1984 orwell\n2001 clarke\n", ", line 1: “1984” could be an id or a word"),
        ("2023 budget\n2024 budget\n", ", line 1: “2023” could be an id or a word"),
        ("12 angry men\n300 spartans\n", ", line 1: “12” could be an id or a word"),
        ("barn owl\t1\nbee\t2\n", ": name its columns"),
        ("1 sol\n1 mar\n", ", line 2: topic “1” appears twice"),
        ("1\tsol\n2\t\n", ", line 2: topic “2” has an empty query"),
        ("1\t\n", ", line 1: topic “1” has an empty query"),
        ('// mine\n{"id": 1, "query": "sol"}\n', ", line 1: not valid JSON"),
        ("1. sol\n2.\n", ", line 2: topic “2” has an empty query"),
        ("1 sol\n2\n", ", line 2: topic “2” has an empty query"),
        ("id,query,need\n1,sol,a\n2,,b\n", ", line 3: topic “2” has an empty query"),
        ("<top><num>1<title> </top>", ", line 1: topic “1” has an empty query"),
        ('{"id": 1}\n', ", line 1: this topic has no query"),
        ('{"id": null, "text": "a"}\n', ", line 1: this topic has no id"),
        ("<top><title>sol</top>", ", line 1: this <top> has no <num>"),
        ("\n", ": it holds no topics"),
    ],
)
def test_faulty_topics_are_refused_with_their_cause(write, text, message):
    path = write("topics", text)
    with pytest.raises(tui_ir.SourceError, match=re.escape(f"{path}{message}")):
        read_topics(path)

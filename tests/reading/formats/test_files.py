import csv

import pytest

import tui_ir


def text_of(path, data):
    path.write_bytes(data)
    (hit,) = tui_ir.open(path).search("*")
    return hit.fields["text"]


@pytest.mark.parametrize("name", ["a.md", "a.html", "a.txt"])
def test_a_stray_byte_spoils_nothing_else(tmp_path, name):
    data = "café ".encode() + "“jamón”".encode("cp1252") + " 語".encode()
    assert text_of(tmp_path / name, data) == "café “jamón” 語"


LABELS = [
    ("gb2312", "gb18030", "镕 公园 𠮷"),
    ("Shift_JIS", "cp932", "①髙"),
    ("ks_c_5601-1987", "cp949", "똠방"),
    ("iso-8859-1", "cp1252", "“œuvre” été»"),
    ("iso-8859-9", "cp1254", "“ığ”"),
    ("iso-2022-jp", "iso2022_jp", "日本語"),
    ("no-such-charset", "utf-8", "niño"),
    ("utf-16", "utf-8", "sol"),
]


@pytest.mark.parametrize(("label", "codec", "text"), LABELS)
@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.html", '<meta charset="{}"><p>{}'),
        ("a.htm", "<META HTTP-EQUIV=Content-Type CONTENT='text/html; charset={}'><p>{}"),
        ("a.xml", '<?xml version="1.0" encoding="{}"?><note>{}</note>'),
        ("a.eml", "Content-Type: text/plain; charset={}\n\n{}"),
    ],
)
def test_a_label_means_what_browsers_take_it_for(tmp_path, name, template, label, codec, text):
    assert text_of(tmp_path / name, template.format(label, text).encode(codec)) == text


def test_a_page_saved_again_as_utf8_keeps_its_old_label_harmlessly(tmp_path):
    assert text_of(tmp_path / "a.html", "<meta charset=latin1>niño".encode()) == "niño"


def test_a_long_cell_is_read_and_the_csv_module_is_left_as_it_was(tmp_path):
    limit, cell = csv.field_size_limit(), "sol, " * 50_000 + "mar"
    assert text_of(tmp_path / "a.csv", f'id,text\n1,"{cell}"\n'.encode()) == cell
    assert csv.field_size_limit() == limit


def test_utf8_that_looks_like_windows_1252_outlasts_a_stray_byte(tmp_path):
    assert text_of(tmp_path / "a.md", "Nguyễn Bảo ".encode() + b"\xa9") == "Nguyễn Bảo ©"

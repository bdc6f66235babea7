"""The PDF as Poppler reads and draws it."""

import re
import subprocess

import pytest

from tumortracer_tools.report import pdf
from tumortracer_tools.report.layout.blocks import Cell, Paragraph, Section, TableBlock

# Neighbours differ in ways that a font, the wrapping or the footer's length could hide.
NAMES = [
    *("患者一号", "患者二号", "やまだ", "ヤマダ", "김민수", "김민서", "محمد", "أحمد", "राम", "रमा"),
    *(
        "🧬",
        "🦀",
        "A1",
        "\u04101",
        "\u00e9",
        "e\u0301",
        "a b",
        "a  b",
        "a\u200db",
        "一",
        "<U+4E00>",
    ),
    *("W" * 119 + "1", "W" * 119 + "2", "W" * 300 + "1", "W" * 300 + "2"),
]


@pytest.fixture
def written(monkeypatch, tmp_path):
    def write(name, *blocks):
        parts = [
            Section("first", "Title", blocks, False),
            Section("evidence", "Evidence", [], True),
        ]
        monkeypatch.setattr(pdf, "sections", lambda _: parts)
        report = {
            "sample": name,
            "headline": "No call.",
            "notice": "The end.",
            "date": "2024-01-01",
        }
        pdf.write_pdf(report | {"prediction": {"called": "no"}}, tmp_path / "report.pdf")
        return tmp_path / "report.pdf"

    return write


@pytest.fixture
def poppler(program):
    return lambda tool, *words: subprocess.check_output([program(tool), *map(str, words)])


@pytest.fixture
def pages(poppler):
    return lambda path: poppler("pdftotext", "-raw", path, "-").decode().split("\f")[:-1]


def test_no_two_names_print_alike_on_a_later_page(written, poppler):
    drawn = {poppler("pdftoppm", "-f", 2, "-r", 50, "-gray", written(name)) for name in NAMES}
    assert len(drawn) == len(NAMES)


@pytest.mark.parametrize("name", ["P1", "Ωμέγα Жук", "患者一号", "김민수", "राम", "🧬"])
def test_a_search_finds_the_name_on_every_page(written, pages, name):
    assert [name in page for page in pages(written(name))] == [True, True]


def test_only_letters_that_cannot_be_drawn_are_code_points(written, pages, poppler):
    path = written("Zoë Ж 肺 م 😀")
    assert "of Zoë Ж <U+80BA> <U+0645> <U+1F600> [" in pages(path)[0]
    fonts = poppler("pdffonts", path).decode().splitlines()[2:]
    assert [line.split()[-5] for line in fonts] == ["yes", "yes"]  # embedded


def test_markup_stays_text(written, pages):
    text = "<b>x</i> &amp; <br/> 'y'"
    table = TableBlock("t", [text], [1], [[Cell(text, note=text)]])
    first, second = pages(written(text, Paragraph(text), Paragraph(text, "warning"), table))
    assert (first.count(text), second.count(text)) == (7, 1)


def test_a_long_table_repeats_its_header_and_loses_no_row(written, pages):
    rows = [[Cell(f"row{n}"), Cell("5%", bar=0.5)] for n in range(150)]
    *of_table, _ = pages(written("P1", TableBlock("t", ["Gene", "Share"], [1, 1], rows)))
    assert len(of_table) == 3 and "row0" in of_table[0]
    assert all(page.count("Gene") == 1 and "P1. Research" in page for page in of_table)
    assert re.findall(r"row\d+", "".join(of_table)) == [f"row{n}" for n in range(150)]


@pytest.mark.parametrize("header", [[], ["Input", "Account"]])
@pytest.mark.parametrize("text", ["Q" * 20_000, "QQQQ " * 5_000], ids=["one word", "many"])
def test_text_longer_than_a_page_is_whole_and_within_the_margins(written, poppler, header, text):
    rows = [[Cell("before"), Cell("x")], [Cell("long"), Cell(text, note="end")]]
    path = written("W" * 300, TableBlock("t", header, [1, 4], rows), Paragraph(text, "warning"))
    words = poppler("pdftotext", "-bbox", path, "-").decode()
    assert words.count("Q") == 2 * 20_000
    assert max(map(float, re.findall(r'xMax="([\d.]+)"', words))) < 595 - 36

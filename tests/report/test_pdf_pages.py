from hypothesis import given
from hypothesis import strategies as st
from reportlab.pdfbase.pdfmetrics import stringWidth

from tumortracer_tools.report.drawing import Drawing, Text
from tumortracer_tools.report.pdf_pages import Strip, paginate, wrap


@given(st.lists(st.text("iW ж\n", max_size=90), min_size=1, max_size=2), st.integers(20, 200))
def test_wrapped_text_is_whole_and_stays_in_its_column(contents, width):
    lines = wrap([Text(5, 0, content, size=8) for content in contents], width)
    texts = [text for line in lines for text in line]
    assert "".join(text.text for text in texts).replace(" ", "") == "".join(
        "".join(contents).split()
    )
    for line in lines:
        end = 5
        for text in line:
            assert text.x >= end
            end = text.x + stringWidth(text.text, "DejaVuSans", 8)
        assert end <= 5 + width + 1e-6


def strip(name, height, **settings):
    return Strip(Drawing(name, "", height), **settings)


def names(strips):
    return ["".join(own.drawing.title for own in page) for page in paginate(strips)]


def test_a_heading_goes_to_the_next_page_with_what_it_heads():
    strips = [strip("a", 700), strip("H", 10, keep_with_next=True), strip("b", 100)]
    assert names(strips) == ["a", "Hb"]


def test_a_table_repeats_its_header_and_a_row_taller_than_a_page_is_divided():
    header = [strip("H", 10, keep_with_next=True)]
    lines = [strip(name, 300, header=header, keep_with_next=name != "c") for name in "abc"]
    assert names([*header, *lines]) == ["Hab", "Hc"]

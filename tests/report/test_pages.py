"""The pages as a browser shows them, and the MultiQC file as MultiQC reads it."""

import re
import subprocess

import pytest

from tumortracer_tools.errors import InputError
from tumortracer_tools.report.html import tumour_page
from tumortracer_tools.report.overview import write_overview

SCRIPT = "<script>document.title='run'</script><img src=x>"
_CLIPPED_TEXTS = """() => [...document.querySelectorAll('svg text')].filter(text => {
    const own = text.getBoundingClientRect(), svg = text.closest('svg').getBoundingClientRect();
    return own.left < svg.left - 1 || own.right > svg.right + 1 || own.bottom > svg.bottom + 1;
}).map(text => text.textContent)"""
_CUT_OFF = """() => [...document.querySelectorAll('table, td, th, svg')].filter(part =>
    part.getBoundingClientRect().right > innerWidth + 1 || part.scrollWidth > part.clientWidth + 1
).map(part => part.textContent)"""


@pytest.fixture(scope="module")
def browser(program):
    playwright = pytest.importorskip("playwright.sync_api")
    path = program("chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture
def visit(browser):
    """Open a file offline. A page may ask for nothing but pages, and may raise no error."""
    page, faults = browser.new_page(offline=True), []
    page.on("pageerror", faults.append)
    page.on("request", lambda r: r.is_navigation_request() or faults.append(r.url))

    def open_file(path):
        page.goto(path.as_uri())
        return page

    yield open_file
    page.close()
    assert not faults


@pytest.fixture(scope="module")
def folder(reported, named):
    return reported(named("T2", "T10.sorted", SCRIPT, "bad", marked=["bad"]))


def unfold(page):
    for summary in page.locator("summary").all():
        summary.click()


def test_a_call_reads_from_answer_to_accounting(visit, folder):
    page = visit(folder / "T2.html")
    assert page.inner_text("h1") == (
        "The likely origin is colon or rectum (probability over 99%), "
        "as colorectal adenocarcinoma (over 99%)."
    )
    order = page.eval_on_selector_all("section", "all => all.map(section => section.id)")
    assert order == [
        "ranking",
        "findings",
        "next",
        "trust",
        "evidence",
        "figures",
        "record",
        "sources",
        "inputs",
    ]
    assert "Against the runner-up" not in page.inner_text("#evidence")
    unfold(page)
    assert "Copy number alone" in page.inner_text("#sites")
    assert "other hospitals" in page.inner_text("#trust")
    assert "Against the runner-up" in page.inner_text("#evidence")
    assert "records read" in page.inner_text("#inputs")
    assert "not a diagnostic device" in page.inner_text("footer")
    for part in ("h1", "#ranking", "#trust", "#evidence"):
        assert "100%" not in page.inner_text(part)


def test_the_figures_are_drawn_whole(visit, folder):
    page = visit(folder / "T2.html")
    unfold(page)
    figures = page.locator("figure svg")
    titles = [figure.get_attribute("aria-label") for figure in figures.all()]
    assert titles == ["Mutation spectrum", "Copy number", "Marker expression"]
    assert figures.first.locator("path[fill='#E42926']").bounding_box()["height"] > 30
    assert "CDX2" in figures.last.text_content()
    assert page.evaluate(_CLIPPED_TEXTS) == []


@pytest.mark.parametrize("name", ["T2", "bad", "index"])
def test_nothing_is_cut_off_on_a_phone(visit, folder, name):
    page = visit(folder / f"{name}.html")
    page.set_viewport_size({"width": 390, "height": 800})
    unfold(page)
    assert page.evaluate(_CUT_OFF) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def printed_sizes(pdf, program):
    """The size in points of each piece of text, as Poppler reads it."""
    command = [program("pdftohtml"), "-xml", "-stdout", "-zoom", "10", "-i", pdf]
    xml = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    zoom = float(re.search(r'<page .* width="(\d+)"', xml)[1]) / 595
    return [int(size) / zoom for size in re.findall(r'<fontspec id="\d+" size="(\d+)"', xml)]


def test_the_answer_prints_on_the_first_sheet_and_the_folded_parts_after_it(
    visit, folder, program, tmp_path
):
    page = visit(folder / "T2.html")
    page.pdf(path=tmp_path / "page.pdf", format="A4")
    command = [program("pdftotext"), tmp_path / "page.pdf", "-"]
    first, second, _ = subprocess.run(command, capture_output=True, text=True).stdout.split("\f")
    assert "likely origin" in first and "How far to trust it" in first
    assert "Against the runner-up" in second and "records read" in second
    assert "records read" not in page.inner_text("body")


def test_no_printed_text_is_under_seven_points(visit, reported, named, program, tmp_path):
    folder = reported(named("a", "b"), pdf=True)
    for name in ("a", "index"):
        visit(folder / f"{name}.html").pdf(path=tmp_path / f"{name}.pdf", format="A4")
    for pdf in (tmp_path / "a.pdf", tmp_path / "index.pdf", folder / "a.pdf"):
        assert min(printed_sizes(pdf, program)) >= 6.95


def test_every_page_bears_the_date(visit, reported, named, monkeypatch, read_json):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    folder = reported(named("a"))
    assert read_json(folder / "a.json")["date"] == "2023-11-14"
    for name in ("a", "index"):
        assert "2023-11-14" in visit(folder / f"{name}.html").inner_text("header")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "yesterday")
    with pytest.raises(InputError, match="SOURCE_DATE_EPOCH"):
        reported(named("a"))


def test_a_long_list_opens(visit, trained, named, tmp_path):
    report = trained().explain(named("t"))["t"]
    report["findings"]["amplified"] = [{"gene": f"G{at}", "log2": 2} for at in range(42)]
    (tmp_path / "t.html").write_text(tumour_page(report))
    page = visit(tmp_path / "t.html")
    assert "G41" not in page.inner_text("#found")
    page.get_by_text("and 32 more").click()
    assert "G41" in page.inner_text("#found")


def test_the_cohorts_filter_and_order_survive_a_visit_to_a_tumour(visit, folder):
    page = visit(folder / "index.html")
    page.get_by_label("Answer").select_option(label="called (3)")
    page.get_by_label("Search").fill("t")
    for _ in range(2):
        page.get_by_role("button", name="Sample").click()
    shown = page.locator("tbody a").all_inner_texts()
    assert shown == ["T10.sorted", "T2", SCRIPT]
    for go_back in (page.get_by_role("link", name="All tumours").click, page.go_back):
        page.get_by_role("link", name="T2").click()
        assert page.inner_text("#sample") == "T2"
        go_back()
        assert page.inner_text("#shown").startswith("3 of 4")
        assert page.locator("tbody a").all_inner_texts() == shown
        assert page.get_by_label("Search").input_value() == "t"


def test_a_no_call_does_not_read_like_an_answer(visit, folder):
    page = visit(folder / "bad.html")
    assert page.inner_text("h1") == "No call, because <i>x</i>.vcf is cut short."
    assert page.inner_text("h2 >> nth=0") == "Ranking only: not an answer"
    unfold(page)
    text = page.inner_text("body")
    assert "likely origin" not in text and "Answers like this" not in text
    assert "Mutations (not used)" in text


def test_votes_are_worded_as_scores(visit, reported, named, trained):
    page = visit(reported(named("t"), trained("tumortracer")) / "t.html")
    assert "knows only colon or rectum, lung and skin" in page.inner_text("#ranking")
    assert "(score " in page.inner_text("h1")
    assert "%" not in page.inner_text("h1") + page.inner_text("#sites")


def test_the_cohort_page_sorts_and_links_with_names_as_text(visit, folder):
    page = visit(folder / "index.html")
    assert page.inner_text("h1") == "4 tumours: 3 called, 1 with no call."

    def sorted_by(title):
        page.get_by_role("button", name=title).click()
        return page.locator("tbody a").all_inner_texts()

    assert sorted_by("Sample") == [SCRIPT, "bad", "T2", "T10.sorted"]
    assert sorted_by("Sample") == ["T10.sorted", "T2", "bad", SCRIPT]
    assert sorted_by("Probability")[0] == "bad"
    assert page.inner_text("tr.no-call td >> nth=1") == "no call"
    page.get_by_role("link", name=SCRIPT).click()
    assert page.inner_text("#sample") == SCRIPT
    assert page.title() == f"{SCRIPT}: tissue of origin"


def simulated_index(folder, count):
    """Two samples a patient, of which every third has no call."""
    sites = ["lung", "lung", "skin", "breast", "breast"]
    tumours = [
        {
            "file": f"S{at}",
            "patient": f"P{at % (count // 2)}",
            "sheet": {"ward": SCRIPT if at == 7 else "east", "age": str(at % 90)},
            "warnings": [],
            "same_patient": {},
            "prediction": {
                "sample": f"S{at}",
                "site": sites[at % 5 if at % 7 else 2],
                "cancer_type": "x",
                "site_probability": 0.9,
                "called": "yes" if at % 3 else "no",
                "reason": "" if at % 3 else "unsure",
                "reason_code": "" if at % 3 else "low_probability",
                "inputs": "calls",
                "shortlist": "",
                "group": "",
            },
        }
        for at in range(count)
    ]
    model = {"name": "m", "fingerprint": "f"}
    write_overview({"model": model, "measure": "probability", "tumours": tumours}, folder)
    return tumours


def test_a_large_cohort_is_counted_whole_and_drawn_in_part(visit, tmp_path):
    rows = [own["prediction"] for own in simulated_index(tmp_path, 10_000)]
    page = visit(tmp_path / "index.html")
    assert page.inner_text("#shown") == "10000 of 10000 match; 200 shown."
    assert page.locator("tbody a").all_inner_texts()[:4] == ["S0", "S5000", "S1", "S5001"]
    skin = sum(own["site"] == "skin" and own["called"] == "yes" for own in rows)
    page.get_by_role("button", name="skin").click()
    assert page.inner_text("#shown").startswith(f"{skin} of")
    assert page.get_by_role("button", name="low probability").locator("b").inner_text() == "0"
    page.get_by_label("Ward").select_option(label=f"{SCRIPT} (1)")
    assert page.locator("tbody a").all_inner_texts() == ["S7"]
    page.get_by_role("button", name="Clear").click()
    page.get_by_label("Search").fill("p4999")
    assert page.locator("tbody a").all_inner_texts() == ["S4999", "S9999"]
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_multiqc_shows_the_table(visit, folder, program, tmp_path):
    command = [program("multiqc"), folder, "--strict", "--no-version-check", "--no-ai"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    page = visit(tmp_path / "multiqc_report.html")
    rows = page.locator("#tumortracer_table_table tbody tr").all_inner_texts()
    cells = sorted([cell.strip() for cell in row.split("\t") if cell.strip()] for row in rows)
    assert cells == [
        [SCRIPT, "skin", "cutaneous melanoma", "over 99%"],
        ["T10.sorted", "lung", "lung adenocarcinoma", "over 99%"],
        ["T2", "colon or rectum", "colorectal adenocarcinoma", "over 99%"],
        ["bad", "no call", "<i>x</i>.vcf is cut short", "colon or rectum"],
    ]

"""The clinical context of one sample, as options and as keywords."""

import pandas as pd
import pytest
from click.testing import CliRunner

import tumortracer_tools as tt
from tumortracer_tools.cli import main
from tumortracer_tools.example import write_example
from tumortracer_tools.features.clinical.context import Context

FACTS = {
    "sex": "F",
    "biopsy_site": "Liver",
    "age": "61",
    "histology": "adenocarcinoma",
    "excluded_sites": "lung;colorectum",
}
OTHERS = {
    "sex": "M",
    "biopsy_site": "lung",
    "age": 16,
    "histology": "melanoma",
    "excluded_sites": ["lung"],
}


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    return write_example(tmp_path_factory.mktemp("example")).calls


def sheet(folder, **cells):
    pd.DataFrame([{"sample": "T", **cells}]).to_csv(folder / "sheet.csv", index=False)
    return folder / "sheet.csv"


def test_options_columns_and_keywords_give_one_answer(calls, tmp_path):
    def tumortracer(*words):
        result = CliRunner().invoke(main, list(map(str, words)))
        assert result.exit_code == 0, result.output

    flags = [f"--{name.replace('_', '-')}={value}" for name, value in FACTS.items()]
    tumortracer("run", "--calls", calls, "--sample", "T", *flags, "--outdir", tmp_path / "a")
    tumortracer("run", "--files", sheet(tmp_path, calls=calls, **FACTS), "--outdir", tmp_path / "b")
    table = tmp_path / "a/calls.features.tsv"
    tumortracer("predict", table, *flags, "-o", tmp_path / "c.tsv")
    written = [tmp_path / "a/predictions.tsv", tmp_path / "b/predictions.tsv", tmp_path / "c.tsv"]
    assert len({path.read_text() for path in written}) == 1
    model = tt.load_model("default")
    assert model.predict(table)["site"].item() == "colorectum"
    assert model.predict(table, **FACTS)["p_colorectum"].item() == 0
    assert "excluded_site_conflict" in written[0].read_text()


@pytest.mark.parametrize("fact", FACTS)
def test_an_option_or_sheet_that_contradicts_a_sheet_stops(calls, tmp_path, fact):
    files = sheet(tmp_path, calls=calls, **FACTS)
    with pytest.raises(tt.InputError, match=f"another {fact}"):
        tt.featurize(files=files, **{fact: OTHERS[fact]})
    with pytest.raises(tt.InputError, match=f"disagree on the {fact}"):
        tt.featurize(files=files, samples=pd.DataFrame({"sample": ["T"], fact: OTHERS[fact]}))


def test_an_option_may_repeat_the_sheet_or_fill_its_gap(calls, tmp_path):
    files = sheet(tmp_path, calls=calls, biopsy_site="Liver", age="61", histology="NA")
    cohort = tt.featurize(files=files, biopsy_site="liver", age=61.0, histology="squamous")
    own = cohort.context["T"]
    assert own == Context(None, None, "liver", 61, "squamous", (), own.columns)


def test_a_misspelt_keyword_is_refused(calls):
    with pytest.raises(TypeError, match="biopsy"):
        tt.load_model("default").predict(tt.featurize(calls=calls), biopsy="liver")


def test_a_warning_about_a_frame_shows_no_temporary_path(calls, caplog):
    tt.featurize(calls=calls, sample="T", samples=pd.DataFrame({"sample": ["T"], "age": ["old"]}))
    assert "'old'" in caplog.text and "tumortracer-" not in caplog.text

"""The three shipped models of the papers."""

import pandas as pd
import pytest

from tumortracer_tools.model.file import load_model


@pytest.mark.parametrize(
    ("name", "sites"), [("tumortracer-pm", 10), ("tumortracer-pm-cn", 6), ("toome", 14)]
)
def test_each_loads_and_passes_its_test_vectors(name, sites):
    model = load_model(name)
    assert (model.name, len(model.sites)) == (name, sites)
    for graph in model.graphs.values():
        assert graph.run(graph.test_input) == pytest.approx(graph.test_output, abs=1e-6)


def test_an_outside_colon_study_is_recognised(cli, shared, tmp_path):
    study = shared / "data/outside/colon_cptac_2019"
    reference = shared / "data/reference/GRCh37.sparse.fa.gz"
    calls, segments, out = (tmp_path / f"{name}.tsv" for name in ("calls", "segments", "out"))
    cli("call-to-features", study / "calls.maf.gz", "--reference", reference, "-o", calls)
    cli("cn-to-genes", study / "segments.seg.gz", "--build", "GRCh37", "-o", segments)
    cli("predict", calls, segments, "--model", "tumortracer-pm-cn", "-o", out)
    called = pd.read_csv(out, sep="\t").query("called == 'yes'")
    assert len(called) > 30
    assert set(called["site"]) == {"colorectum"}

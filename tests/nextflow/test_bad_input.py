import json
import shutil

import pytest

from nextflow.pipeline import ROOT, SIMULATED, nextflow, write_sheet

pytestmark = pytest.mark.nextflow
CALLS = SIMULATED / "lung.vcf"


def refused(folder, *args):
    run = nextflow(folder, *args, fails=True)
    assert not run.tasks
    return run.log


def test_help_lists_every_parameter(tmp_path):
    log = nextflow(tmp_path, "--help").log
    groups = json.loads((ROOT / "nextflow_schema.json").read_text())["$defs"].values()
    assert [
        name for group in groups for name in group["properties"] if f"--{name} " not in log
    ] == []


def test_every_fault_of_a_sheet_is_named_with_its_line(tmp_path):
    shutil.copy(CALLS, tmp_path / "$HOME.vcf")
    (tmp_path / "samples.csv").write_text(
        f"sample,sex,calls,assay\na,F,{CALLS}\n\nb,F,absent.vcf\n,F,{CALLS}\nc,1,{CALLS}\nd,F\n"
        f"a,M,{CALLS}\ne,F,$HOME.vcf\nf,F,{CALLS},absent.bed\ng,F,{CALLS},,more\nh,F,..\n"
        f'i,F,{CALLS},"exome'
    )

    log = refused(tmp_path, "--input", "samples.csv")

    assert [line.strip() for line in log.splitlines() if line.startswith("  line ")] == [
        "line 4 (b): calls 'absent.vcf' does not exist",
        "line 5: has no sample name",
        "line 6 (c): the sex '1' is not female, male, F, M, XX, XY or unknown",
        "line 7 (d): has no calls, segments, expression, fusions or alterations",
        "line 8 (a): differs in sex from an earlier line of this sample",
        "line 9 (e): calls '$HOME.vcf' has '$' in its path, which Nextflow cannot stage; "
        "rename or link it",
        "line 10 (f): assay 'absent.bed' does not exist",
        "line 11 (g): has 5 cells, but the header has 4",
        "line 12 (h): calls '..' is a folder, not a file",
        "line 13 (i): opens a quotation mark that it does not close; "
        "a cell cannot hold a line break",
    ]


def test_a_sheet_without_a_column_of_files_is_refused(tmp_path):
    sheet = write_sheet(tmp_path / "samples.csv", [{"sample": "a", "vcf": CALLS}])
    assert "at least one of calls, segments, expression" in refused(tmp_path, "--input", sheet)


def test_every_fault_of_the_parameters_is_named(tmp_path):
    log = refused(
        tmp_path,
        *("-profile", "apptainer", "--container", "absent.sif"),
        *("--asay", "IMPACT468", "--keep-going", "--build", "hg19", "--fasta", "absent.fa"),
        *("--min_tumor_af", "5", "--batch_size", "1; ls", "--train", "--adapt", "--model"),
    )
    for fault in (
        "--asay is not a parameter",
        "write --keep_going",
        "--build must be one of GRCh37, GRCh38, not 'hg19'",
        "--fasta 'absent.fa' does not exist",
        "--min_tumor_af must be a number from 0 to 1",
        "--batch_size must be a whole number of at least 1",
        "--model needs a value",
        "give --train or --adapt, not both",
        "the image absent.sif does not exist",
        "give either --input or --sarek_results",
    ):
        assert fault in log


def test_segments_need_a_build(tmp_path):
    rows = [{"sample": "a", "segments": SIMULATED / "melanoma.seg"}]
    assert "give --build" in refused(tmp_path, "--input", write_sheet(tmp_path / "s.csv", rows))

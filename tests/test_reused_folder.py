"""An output folder holds one run's answer: nothing of an earlier run, nor of a stopped one."""

import signal
import subprocess
import sys

import pytest

import tumortracer_tools as tt
from tumortracer_tools.example import COLORECTAL, write_example


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    return write_example(tmp_path_factory.mktemp("example"), COLORECTAL, "P1")


def listing(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def test_only_our_own_stale_files_are_removed(cli, example, tmp_path):
    used, fresh = tmp_path / "used", tmp_path / "fresh"
    cli("run", "--example", "--pdf", "--outdir", used)
    theirs = {"notes.txt", "report/printed.pdf", "report/other.html", "fusions.features.tsv"}
    for name in theirs:
        (used / name).write_text("mine")
    by_hand = used / "expression.features.tsv"
    cli("call-to-features", example.calls, "-o", by_hand)

    before = listing(used)
    cli("run", "--calls", used / "notes.txt", "--outdir", used, fails=True)
    assert listing(used) == before
    for folder in (used, fresh):
        cli("run", "--calls", example.calls, "--outdir", folder)
    assert listing(used) == listing(fresh) | theirs | {by_hand.name}


def test_predict_removes_a_stale_pdf_and_nothing_outside_its_folder(cli, example, tmp_path):
    table, report = tmp_path / "calls.tsv", tmp_path / "report"
    cli("call-to-features", example.calls, "-o", table)
    report.mkdir()
    for path in (report / "P1.pdf", tmp_path / "outside.pdf"):
        path.write_text("old")
    index = '{"tumours": [{"file": "P1", "pdf": true}, {"file": "../outside", "pdf": true}]}'
    (report / "index.json").write_text(index)
    cli("predict", table, "--report", report, "-o", tmp_path / "p.tsv")
    assert [path.name for path in tmp_path.rglob("*.pdf")] == ["outside.pdf"]


def test_a_terminated_run_leaves_nothing(tmp_path):
    script = (
        "import signal, sys\n"
        "from tumortracer_tools.cli import main\n"
        "def stop(event, args):\n"
        "    if event == 'open' and str(args[0]).endswith('index.html') and 'w' in args[1]:\n"
        "        signal.raise_signal(signal.SIGTERM)\n"
        "sys.addaudithook(stop)\n"
        "main(['run', '--example', '--outdir', 'out'])\n"
    )
    result = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert result.returncode == 128 + signal.SIGTERM
    assert b"Traceback" not in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        ("call-to-features --files files.csv -o P1.vcf", "P1.vcf"),
        ("call-to-features --files files.csv -o link", "P1.vcf"),
        ("call-to-features --files files.csv -o P1.seg", "P1.seg"),
        ("call-to-features --files files.csv -o genes.txt", "genes.txt"),
        ("call-to-features P1.vcf --samples files.csv -o genes.txt", "genes.txt"),
        ("call-to-features P1.vcf -o P1.vcf.tbi", "P1.vcf.tbi"),
        ("cn-to-genes --files bad.csv --keep-going --build GRCh38 -o genes.txt", "genes.txt"),
        ("run --calls out/predictions.tsv --outdir out", "out/predictions.tsv"),
        ("run --calls P1.vcf --samples out/report/P1.json --outdir out", "out/report/P1.json"),
    ],
)
def test_a_file_that_a_command_was_told_of_is_kept(
    cli, example, tmp_path, monkeypatch, words, kept
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "out" / "report").mkdir(parents=True)
    texts = {
        "P1.vcf": example.calls.read_text(),
        "P1.vcf.tbi": "an index",
        "P1.seg": example.segments.read_text(),
        "genes.txt": "APC\nKRAS\nTP53\n",
        "files.csv": "sample,calls,segments,assay\nP1,P1.vcf,P1.seg,genes.txt\n",
        "bad.csv": "sample,path\nP1,P1.seg\nP2,genes.txt\n",
        "out/predictions.tsv": example.calls.read_text(),
        "out/report/P1.json": "sample,sex\nP1,female\n",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "link").symlink_to("P1.vcf")
    assert "is also an input" in cli(*words.split(), fails=True).stderr
    assert listing(tmp_path) == {*texts, "link"}
    assert (tmp_path / kept).read_text() == texts[kept]


def test_the_library_keeps_its_inputs_too(example, tmp_path):
    calls = tmp_path / "index.html"
    calls.write_text(example.calls.read_text())
    explanation = tt.load_model().explain(tt.featurize(calls=calls))
    with pytest.raises(tt.InputError, match="is also an input"):
        explanation.write(tmp_path)
    assert listing(tmp_path) == {"index.html"}


def test_merging_does_not_replace_one_of_its_batches(cli, tmp_path):
    cli("run", "--example", "--outdir", tmp_path)
    result = cli("merge", tmp_path / "report", "--outdir", tmp_path, fails=True)
    assert "is also an input" in result.stderr


def test_a_second_run_into_a_busy_folder_stops(cli, example, tmp_path):
    """The first run waits, as it opens its input, until it is told to go on."""
    script = (
        "import sys\n"
        "from tumortracer_tools.cli import main\n"
        "def wait(event, args):\n"
        "    if event == 'open' and str(args[0]).endswith('P1.vcf'):\n"
        "        print('reading', flush=True)\n"
        "        sys.stdin.read()\n"
        "sys.addaudithook(wait)\n"
        "main(sys.argv[1:])\n"
    )
    out, table = tmp_path / "out", tmp_path / "calls.tsv"
    cli("call-to-features", example.calls, "--sample", "P2", "-o", table)
    command = [sys.executable, "-c", script, "run", "--calls", example.calls, "--outdir", out]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as first:
        assert first.stdout.readline() == b"reading\n"
        for second in (
            ["run", "--example", "--outdir", out],
            ["predict", table, "--report", out / "report", "-o", out / "predictions.tsv"],
        ):
            assert "another run is writing" in cli(*second, fails=True).stderr
        first.communicate()
    assert first.returncode == 0
    cli("run", "--calls", example.calls, "--outdir", tmp_path / "alone")
    assert listing(out) == listing(tmp_path / "alone")

"""Galaxy gives the command line's results, under the names that its user chose."""

import csv
import io

import pytest

from galaxy.history import DATA
from tumortracer_tools.genome.genes import gene_list

pytestmark = pytest.mark.galaxy

NO_REFERENCE = {"context|source": "none"}
ODD_NAMES = ['O\'Neil "B" $HOME; `true`', "-Müller #2, ../é"]


def column(table, name):
    lines = (line for line in io.StringIO(table.decode()) if not line.startswith("#"))
    return [row[name] for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)]


def each(collection):
    return {"batch": True, "values": [collection]}


@pytest.mark.parametrize("tool", ["run", "run_in_image"])
def test_one_step_equals_the_command_line(history, cli, tmp_path, tool):
    files = {"calls": "colon.vcf", "segments": "colon.seg", "expression": "colon.tsv"}
    files["fusions"] = "fusions.tsv"
    inputs = {kind: history.files[name] for kind, name in files.items()}
    inputs["gene_calls"] = history.files["colon.genes.tsv"]
    settings = {"sex": "female", "selection|min_tumor_af": 0.15, "reports": ["pdf", "html"]}
    clinical = {"biopsy_site": "lymph node", "age": 61, "excluded_sites": "lung, stomach"}
    clinical["histology"] = f"adenocarcinoma {ODD_NAMES[0]}"
    settings |= {f"clinical|{name}": value for name, value in clinical.items()}
    job = history.run(tool, inputs | settings | NO_REFERENCE)

    paths = [f"--{kind}={DATA / name}" for kind, name in files.items()]
    options = ["--sample=colon", "--sex=female", "--min-tumor-af=0.15"]
    options += [f"--{name.replace('_', '-')}={value}" for name, value in clinical.items()]
    cli("run", *paths, "--segments", DATA / "colon.genes.tsv", *options, "--outdir", tmp_path)
    assert history.output(job, "predictions") == (tmp_path / "predictions.tsv").read_bytes()
    with history.client.open(
        f"datasets/{job['outputs']['html']['id']}/display?filename=colon.html"
    ) as page:
        assert b"colon or rectum" in page.read()
    pdf = history.elements(job, "pdf")["colon"]
    with history.client.open(f"datasets/{pdf['id']}/display?preview=true") as shown:
        assert shown.headers["content-type"] == "application/pdf"
        assert shown.read().startswith(b"%PDF")


def test_pasted_findings_and_stains_equal_the_command_line(history, cli, tmp_path):
    findings = (
        "KRAS G12D\r\nTP53 R175H; CDKN2A/B loss\r\n\r\nTP53 splice site 376-1G>A\r\nAPC R1450*"
    )
    stains = ["CK7+", "CK20-", "ER 90%", f"${{1 / 0}} {ODD_NAMES[0]}"]
    inputs = {"findings": findings, "assay": "TSO500", "stains": "\r\n".join(stains)}
    inputs |= {"sex": "male", "clinical|biopsy_site": "liver", "sample": ODD_NAMES[0]}
    job = history.run("printed_report", inputs)

    (tmp_path / "typed.txt").write_text(findings)
    options = ["--assay=TSO500", "--sex=male", "--biopsy-site=liver", f"--sample={ODD_NAMES[0]}"]
    options += [f"--stains={stain}" for stain in stains]
    cli("run", "--alterations", tmp_path / "typed.txt", *options, "--outdir", tmp_path)
    assert history.output(job, "predictions") == (tmp_path / "predictions.tsv").read_bytes()
    [pdf] = history.elements(job, "pdf").values()
    assert history.client.content(pdf).startswith(b"%PDF")


def test_a_pasted_panel_equals_a_file_of_its_genes(history, cli, tmp_path):
    genes = sorted(gene_list("IMPACT341"))[::2]
    inputs = {"findings": (DATA / "pancreas.txt").read_text(), "reports": None}
    job = history.run("printed_report", inputs | {"assay": "genes.txt", "genes": ", ".join(genes)})

    (tmp_path / "genes.txt").write_text("\n".join(genes))
    options = ["--assay", tmp_path / "genes.txt", "--sample=tumour", "--outdir", tmp_path]
    cli("run", "--alterations", DATA / "pancreas.txt", *options)
    assert history.output(job, "predictions") == (tmp_path / "predictions.tsv").read_bytes()


def test_pasted_findings_need_a_panel_and_known_words(history):
    with pytest.raises(RuntimeError, match="Choose the panel"):
        history.run("printed_report", {"findings": "KRAS G12D"})
    inputs = {"findings": "KRAS G12D\nKRAS ${1 / 0} $HOME é", "assay": "TSO500"}
    assert "$HOME é" in history.run("printed_report", inputs, state="error")["stderr"]


@pytest.mark.parametrize(
    ("files", "used"),
    [
        ({"calls": "genome.tsv.gz"}, "calls+genome_spectrum"),
        ({"spectrum": "spectrum.tsv"}, "genome_spectrum"),
        (
            {"spectrum": "spectrum.tsv", "alterations": "pancreas.txt"},
            "genome_spectrum+alterations",
        ),
    ],
)
def test_a_genome_equals_the_command_line(history, cli, tmp_path, files, used):
    inputs = {
        kind.replace("spectrum", "context|spectrum"): history.files[name]
        for kind, name in files.items()
    }
    inputs |= {"context|source": "spectrum" if "spectrum" in files else "none"}
    inputs |= {"sequenced|assay": "genome", "build": "GRCh37", "naming|source": "inside"}
    job = history.run("run", inputs | {"clinical|stains": "CK7+, CK20-", "reports": None})

    options = [f"--{kind}={DATA / name}" for kind, name in files.items()]
    options += ["--assay=genome", "--build=GRCh37", "--stains=CK7+, CK20-"]
    cli("run", *options, "--outdir", tmp_path)
    predictions = history.output(job, "predictions")
    assert predictions == (tmp_path / "predictions.tsv").read_bytes()
    assert column(predictions, "inputs")[0].startswith(used)


def test_training_and_using_a_model_equals_the_command_line(history, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    labels = DATA / "labels.tsv"
    tables = []
    for tool, name, settings, options in [
        ("call_to_features", "cohort.maf.gz", NO_REFERENCE, []),
        ("cn_to_genes", "cohort.seg.gz", {"build": "GRCh38"}, ["--build", "GRCh38"]),
        ("expr_to_features", "cohort.tsv", {}, []),
    ]:
        inputs = {"inputs": [history.files[name]], "naming|source": "inside"}
        job = history.run(tool, inputs | settings)
        cli(tool.replace("_", "-"), DATA / name, *options, "-o", tool)
        assert history.output(job, "output") == (tmp_path / tool).read_bytes()
        tables.append(job["outputs"]["output"])

    with_labels = {"labels": history.files["labels.tsv"]}
    settings = {"folds": 2, "seed": 7, "model_name": ODD_NAMES[1]}
    train = history.run("train", {"features": tables[2:]} | with_labels | settings)
    options = ["--folds=2", "--seed=7", f"--name={ODD_NAMES[1]}", "--held-out=held_out"]
    cli("train", "expr_to_features", "--labels", labels, *options, "-o", "own.model")
    assert history.output(train, "held_out") == (tmp_path / "held_out").read_bytes()

    model = {"classifier|model": "history", "classifier|file": train["outputs"]["model"]}
    predict = history.run("predict", {"features": tables[2:], "reports": None} | model)
    cli("predict", "expr_to_features", "--model", "own.model", "-o", "predictions")
    assert history.output(predict, "predictions") == (tmp_path / "predictions").read_bytes()

    evaluate = history.run("evaluate", {"predictions": train["outputs"]["held_out"]} | with_labels)
    cli("evaluate", "held_out", "--labels", labels, "--outdir", ".")
    assert history.output(evaluate, "summary") == (tmp_path / "summary.tsv").read_bytes()


def test_a_germline_resource_is_read_by_its_index(history, cli, tmp_path):
    resource = {"selection|germline_resource": history.files["population.vcf.gz"]}
    inputs = {
        "inputs": [history.files["one_call.vcf"]],
        "naming|source": "inside",
        "build": "GRCh38",
    }
    job = history.run("call_to_features", inputs | resource | NO_REFERENCE)

    option = f"--germline-resource={DATA / 'population.vcf.gz'}"
    cli("call-to-features", DATA / "one_call.vcf", option, "--build=GRCh38", "-o", tmp_path / "own")
    assert history.output(job, "output") == (tmp_path / "own").read_bytes()
    assert b"common in the population" in history.output(job, "output")
    assert "population.vcf.gz.tbi" in job["command_line"]


def test_element_names_arrive_unchanged(history):
    calls = history.collection(dict(zip(ODD_NAMES, ["colon.vcf", "skin.vcf.gz"], strict=True)))
    job = history.run("call_to_features", {"inputs": calls} | NO_REFERENCE)
    # The apostrophe keeps a spreadsheet from reading the name as a formula.
    assert set(column(history.output(job, "output"), "sample")) == {
        ODD_NAMES[0],
        f"'{ODD_NAMES[1]}",
    }


def test_one_step_maps_over_collections(history):
    inputs = {
        "calls": each(history.collection({ODD_NAMES[1]: "colon.vcf", "b": "skin.vcf.gz"})),
        "segments": each(history.collection({ODD_NAMES[1]: "colon.seg", "b": "skin.seg"})),
    }
    jobs = history.run_all("run", inputs | NO_REFERENCE | {"reports": None})
    names = [column(history.output(job, "predictions"), "sample") for job in jobs]
    assert names == [[f"'{ODD_NAMES[1]}"], ["b"]]


def test_collections_in_different_orders_are_refused(history):
    inputs = {
        "calls": each(history.collection({"a": "colon.vcf", "b": "skin.vcf.gz"})),
        "segments": each(history.collection({"b": "skin.seg", "a": "colon.seg"})),
    }
    first, second = history.run_all("run", inputs | NO_REFERENCE, state="error")
    assert "belong to different tumours: a, b" in first["stderr"]
    assert "belong to different tumours: b, a" in second["stderr"]


def test_two_datasets_of_one_name_are_refused(history):
    calls = history.collection({"a.vcf": "colon.vcf", "a.vcf.gz": "skin.vcf.gz"})
    job = history.run("call_to_features", {"inputs": calls} | NO_REFERENCE, state="error")
    assert 'two datasets are named "a"' in job["stderr"]


def test_indel_files_join_their_tumour_by_name(history):
    inputs = {"inputs": history.collection({"a": "colon.vcf"})} | NO_REFERENCE
    own = {"naming|indels": history.collection({"a": "one_call.vcf"}), "build": "GRCh38"}
    table = history.output(history.run("call_to_features", inputs | own), "output")
    assert {"gene:KRAS", "gene:RUNX1"} <= set(column(table, "feature"))
    assert set(column(table, "sample")) == {"a"}

    other = {"naming|indels": history.collection({"b": "one_call.vcf"})}
    job = history.run("call_to_features", inputs | other, state="error")
    assert "must have the same names" in job["stderr"]

"""CPU time of each step through the command line, the library and Nextflow, with a file a tumour.

The DNA is MSK-IMPACT's. Other patients' transcriptomes stand in for its expression, so `adapt`
gets only the DNA. Printed reports, spectra and simulated genomes are timed as whole runs, with
their reports. Needs `nextflow` and `tumortracer` on PATH.
"""

import argparse
import csv
import os
import tempfile
from collections import defaultdict
from pathlib import Path

from measure import Command, python, run, tumortracer

ROOT = Path(__file__).resolve().parents[1]
COMMANDS = {
    "calls": "call-to-features",
    "segments": "cn-to-genes",
    "fusions": "fusions-to-features",
    "expression": "expr-to-features",
}
FEWEST_TO_ADAPT = 100
_INPUTS = """
import sys, pandas as pd
data, count = sys.argv[1], int(sys.argv[2])
read = lambda name, **more: pd.read_csv(f"{data}/{name}", sep="\\t", dtype=str, **more)
study = "panel/msk_impact_2017"
tables = {"calls": "maf", "segments": "seg", "fusions": "sv.tsv"}
tables = {kind: read(f"{study}.{ending}.gz") for kind, ending in tables.items()}
ids = {"calls": "Tumor_Sample_Barcode", "segments": "ID", "fusions": "Sample_Id"}
rows = {kind: table.groupby(ids[kind]).indices for kind, table in tables.items()}
sheet = read("panel/samples.tsv.gz").rename(columns={"panel": "assay"})
sheet = sheet[sheet["sample"].isin(rows["calls"].keys() & rows["segments"].keys())]
sheet = sheet[~sheet["site"].isin(["other", "unknown"])].dropna(subset="site").head(count)
rna = read("outside/expression/pdac_moffitt2015.tpm.tsv.gz", index_col=0)
texts = [rna[column].rename("TPM").to_csv(sep="\\t") for column in rna]
for at, name in enumerate(sheet["sample"]):
    for kind, table in tables.items():
        table.iloc[rows[kind].get(name, [])].to_csv(f"{name}.{kind}.tsv", sep="\\t", index=False)
    open(f"{name}.expression.tsv", "w").write(texts[at % len(texts)])
sheet = sheet[["sample", "assay", "site", "patient"]]
for kind in [*tables, "expression"]:
    sheet[kind] = sheet["sample"] + f".{kind}.tsv"
    sheet[["sample", "assay", kind]].to_csv(f"{kind}.csv", index=False)
sheet.to_csv("all.csv", index=False)
sheet.drop(columns="expression").to_csv("dna.csv", index=False)
"""
_OTHER_INPUTS = """
import os, sys, pandas as pd
from tumortracer_tools.genome.genes import gene_list
data, count = sys.argv[1], int(sys.argv[2])
found = pd.read_csv(f"{data}/reports/origimed_2020/alterations.tsv.gz", sep="\\t", dtype=str)
found = found[found["gene"].isin(gene_list("TSO500"))]
texts = (found["gene"] + " " + found["alteration"]).groupby(found["sample"]).agg("\\n".join)
names = [f"t{at}" for at in range(count)]
for name, text in zip(names, texts):
    open(f"{name}.txt", "w").write(text)
    os.link("genome.vcf.gz", f"{name}.vcf.gz")
spectra = pd.read_csv(f"{data}/genomes/sbs96.tsv.gz", sep="\\t", index_col=0)
spectra.iloc[:, :count].set_axis(names, axis=1).to_csv("sbs96.tsv", sep="\\t")
sheet = pd.DataFrame({"sample": names, "stains": "CK7+, CK20-, TTF-1-"})
sheet.assign(alterations=sheet["sample"] + ".txt", assay="TSO500").to_csv("typed.csv", index=False)
sheet.assign(calls=sheet["sample"] + ".vcf.gz").to_csv("genomes.csv", index=False)
sheet.assign(assay="genome").to_csv("spectra.csv", index=False)
"""
GENOME_RECORDS = 12_000


def steps(fasta: Path, adapts: bool) -> dict[str, tuple[Command, str | None]]:
    """Each step's command, and the same as a call of the library."""
    tables, found = [f"{kind}.tsv" for kind in COMMANDS], dict[str, tuple[Command, str | None]]()
    for kind, command in COMMANDS.items():
        settings = {} if kind == "expression" else {"build": "GRCh37"}
        settings |= {"files": f"{kind}.csv"} | (
            {"reference": str(fasta)} if kind == "calls" else {}
        )
        flags = [word for name, value in settings.items() for word in (f"--{name}", value)]
        found[kind] = tumortracer(command, *flags, "-o", f"{kind}.tsv"), f"featurize(**{settings})"
    predict = tumortracer("predict", *tables, "-o", "predictions.tsv")
    found["predict"] = predict, f"load_model().predict({tables})"
    found["predict with reports"] = [*predict, "--report", "report"], None
    if adapts:
        adapt = tumortracer("adapt", *tables[:3], "--labels", "dna.csv", "-o", "adapted.model")
        found["adapt"] = adapt, f"adapt({tables[:3]}, 'dna.csv')"
    return found


def pipeline(fasta: Path, *arguments: str) -> None:
    Path("trace.config").write_text(
        "trace { enabled = true; overwrite = true; raw = true; file = 'trace.tsv' }"
    )
    start: Command = [
        "nextflow",
        "run",
        ROOT / "main.nf",
        "-c",
        "trace.config",
        "--outdir",
        "results",
    ]
    cost = run([*start, "--fasta", fasta, "--build", "GRCh37", *arguments])
    seconds = defaultdict[str, float](float)
    with Path("trace.tsv").open() as trace:
        for task in csv.DictReader(trace, delimiter="\t"):
            name = task["name"].split()[0].rsplit("_", 1)[-1].lower()
            seconds[name] += float(task["realtime"]) / 1000 * float(task["%cpu"]) / 100
    print(f"nextflow {' '.join(arguments)}: {cost}")
    print("  " + ", ".join(f"{name} {spent:.1f} s" for name, spent in seconds.items()), flush=True)


def whole_runs(data: Path, fasta: Path, tumours: int) -> None:
    run(python(ROOT / "benchmarks/simulated_vcf.py", fasta, GENOME_RECORDS, "genome.vcf.gz"))
    run(python("-c", _OTHER_INPUTS, data, tumours))
    for name in ("typed", "spectra", "genomes"):
        matrix = ["--spectrum", "sbs96.tsv"] if name == "spectra" else []
        inputs = ["--files", f"{name}.csv", "--reference", str(fasta), *matrix]
        print(f"{name}\n  command line: {run(tumortracer('run', *inputs, '--outdir', name))}")
        settings = {flag[2:]: value for flag, value in zip(inputs[::2], inputs[1::2], strict=True)}
        call = f"tt.load_model().explain(tt.featurize(**{settings})).write('{name}.library')"
        print(f"  library: {run(python('-c', f'import tumortracer_tools as tt; {call}'))}")
        pipeline(fasta, "--input", f"{name}.csv", *matrix)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=ROOT.parent / "shared")
    parser.add_argument("--tumours", type=int, default=1000)
    parser.add_argument("--fasta", type=Path, help="a whole GRCh37, with names such as chr1")
    options = parser.parse_args()
    data, adapts = options.shared.resolve() / "data", options.tumours >= FEWEST_TO_ADAPT
    fasta = options.fasta.resolve() if options.fasta else data / "reference/GRCh37.sparse.fa.gz"
    with tempfile.TemporaryDirectory() as work:
        os.chdir(work)
        run(python("-c", _INPUTS, data, options.tumours))
        for name, (command, call) in steps(fasta, adapts).items():
            print(f"{name}\n  command line: {run(command)}", flush=True)
            if call:
                script = f"import tumortracer_tools as tt; tt.{call}"
                print(f"  library: {run(python('-c', script))}", flush=True)
        pipeline(fasta, "--input", "all.csv")
        if adapts:
            pipeline(fasta, "--input", "dna.csv", "--adapt")
        whole_runs(data, fasta, options.tumours)


if __name__ == "__main__":
    main()

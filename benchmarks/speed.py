"""Time every job, on one sample and on thousands, as a ratio to a baseline from the same run."""

import argparse
import csv
import gzip
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measure import Command, Scoreboard, compare, python, run, tumortracer

HERE = Path(__file__).parent
IMPORTS = python("-c", "import pandas, pysam, onnxruntime, click")
KINDS = ("calls", "segments")
ONE_TUMOUR_MB, COHORT_MB = 400, 4000
TARGETS = {"run on one exome": 1.7, "run on calls, segments and expression": 2.2}
PANEL_TUMOURS = 940
_READ_CSV = """
import sys, pandas
for path in sys.argv[1:]:
    pandas.read_csv(path, sep="\\t", low_memory=False)
"""
_LIBRARY = """
import sys, tumortracer_tools as tt
model, reference, *calls = sys.argv[1:]
tt.load_model(model).predict(tt.featurize(calls=calls, reference=reference))
"""


def read_csv(*paths: Path) -> Command:
    return python("-c", _READ_CSV, *paths)


@dataclass(frozen=True)
class Benchmarks:
    data: Path
    fasta: Path
    exome_vcf: Path
    model: str
    project: str  # of TCGA
    work: Path
    board: Scoreboard

    def _table(self, command: str, *arguments: str | Path) -> Command:
        return tumortracer(command, *arguments, "-o", self.work / f"{command}.tsv")

    def _calls(self, *arguments: str | Path) -> Command:
        return self._table("call-to-features", *arguments, "--reference", self.fasta)

    def _segments(self, *arguments: str | Path) -> Command:
        return self._table("cn-to-genes", *arguments, "--build", "GRCh37")

    def _run(self, *arguments: str | Path) -> Command:
        shared = ("--reference", self.fasta, "--model", self.model, "--outdir", self.work / "run")
        return tumortracer("run", *arguments, *shared)

    def _library(self, *calls: Path) -> Command:
        return python("-c", _LIBRARY, self.model, self.fasta, *calls)

    def _predict(self, *commands: str) -> Command:
        tables = (self.work / f"{command}.tsv" for command in commands)
        return self._table("predict", *tables, "--model", self.model)

    def _one_file_each(self, cohort: Path, column: str, count: int) -> tuple[Path, Path]:
        """A `--files` sheet of a cohort's first samples, and the same samples as one file."""
        folder, rows = self.work / cohort.name, dict[str, list[str]]()
        folder.mkdir(exist_ok=True)
        with gzip.open(cohort, "rt") as file:
            header = next(file)
            place = header.split().index(column)
            for line in file:
                if (name := line.split("\t")[place]) in rows or len(rows) < count:
                    rows.setdefault(name, []).append(line)
        together = [line for lines in rows.values() for line in lines]
        for name, body in {**rows, "all": together}.items():
            (folder / name).write_text(header + "".join(body))
        with (folder / "files.csv").open("w") as sheet:
            csv.writer(sheet).writerows([("sample", "path"), *((name, name) for name in rows)])
        return folder / "files.csv", folder / "all"

    def one(self) -> None:
        (typed := self.work / "report.txt").write_text("KRAS G12D, TP53 R175H, CDKN2A/B loss")
        jobs = {
            "run on a typed report and stains": tumortracer(
                *("run", "--alterations", typed, "--assay", "FoundationOne"),
                *("--stains", "CK7+, CK20-", "--model", self.model, "--outdir", self.work / "run"),
            ),
            "run on one exome": self._run("--calls", self.exome_vcf),
            "the library on one exome": self._library(self.exome_vcf),
            "call-to-features on one exome": self._calls(self.exome_vcf),
            "predict on one exome": self._predict("call-to-features"),
            "run on calls, segments and expression": self._run(
                *("--calls", self.exome_vcf, "--sample", "tumour"),
                *("--segments", self.exome_vcf.with_name("T001-BRCA.grch37.cna.tsv")),
                *("--expression", self.exome_vcf.with_name("T001-BRCA.gene_expression.tsv.gz")),
            ),
        }
        floor, *costs = compare(5, [IMPORTS], *([job] for job in jobs.values()))
        for name, cost in zip(jobs, costs, strict=True):
            self.board.ratio(f"{name} / the imports", cost, floor, TARGETS.get(name))
        self.board.at_most("one tumour, MB", max(cost.megabytes for cost in costs), ONE_TUMOUR_MB)

    def genome(self) -> None:
        ours, floor = compare(5, [self._run("--calls", self._simulated(78_000))], [IMPORTS])
        self.board.ratio("run on a genome of 70,000 calls / the imports", ours, floor, 2.5)
        self.board.at_most("a genome of 70,000 calls, MB", ours.megabytes, ONE_TUMOUR_MB)
        for millions, target in ((1, None), (5, 1.3)):
            vcf = self._simulated(millions * 10**6)
            ours, floor = compare(2, [self._calls(vcf)], [["bcftools", "view", "-H", vcf]])
            self.board.ratio(f"{millions} million records / bcftools view -H", ours, floor, target)
            self.board.at_most(f"{millions} million records, MB", ours.megabytes, None)

    def _simulated(self, records: int) -> Path:
        vcf = self.work / f"{records}.vcf.gz"
        if not vcf.exists():
            run(python(HERE / "simulated_vcf.py", self.fasta, records, vcf.with_suffix(".part")))
            vcf.with_suffix(".part").rename(vcf)
        return vcf

    def files(self) -> None:
        calls, segments = (next(self.data.glob(f"tcga/{k}/{self.project}.*")) for k in KINDS)
        for name, command, cohort, column, target in (
            ("MAFs", self._calls, calls, "Tumor_Sample_Barcode", 1.3),
            ("segment files", self._segments, segments, "ID", None),
        ):
            sheet, whole = self._one_file_each(cohort, column, 100)
            ours, floor = compare(3, [command("--files", sheet)], [command(whole)])
            self.board.ratio(f"100 {name} through --files / one file", ours, floor, target)

    def cohort(self) -> None:
        calls, segments = (sorted(self.data.glob(f"tcga/{kind}/*")) for kind in KINDS)
        maf = self.data / f"tcga/calls/{self.project}.maf.gz"
        ours, floor = compare(3, [self._calls(maf)], [read_csv(maf)])
        self.board.ratio(f"call-to-features on {maf.name} / read_csv", ours, floor, 4)
        peak, tables = 0.0, ("call-to-features", "cn-to-genes")
        for name, job, inputs, target in (
            ("call-to-features", self._calls(*calls), calls, 4),
            ("cn-to-genes", self._segments(*segments), segments, None),
            ("predict", self._predict(*tables), [self.work / f"{t}.tsv" for t in tables], None),
        ):
            ours, floor = compare(1, [job], [read_csv(*inputs)])
            self.board.ratio(f"{name} on all of TCGA / read_csv", ours, floor, target)
            peak = max(peak, ours.megabytes)
        self.board.at_most("all of TCGA, MB", peak, COHORT_MB)

    def reports(self) -> None:
        maf = self.data / "panel/msk_impact_2017.maf.gz"
        _, cohort = self._one_file_each(maf, "Tumor_Sample_Barcode", PANEL_TUMOURS)
        run(self._calls(cohort, "--assay", "IMPACT341"))
        reports: Command = [*self._predict("call-to-features"), "--report", self.work / "panels"]
        ours, floor = compare(3, [reports], [IMPORTS])
        self.board.ratio(f"{PANEL_TUMOURS} panel tumours' reports / the imports", ours, floor, 15)

    def others(self) -> None:
        matrix = self.data / "tcga/expression/many_tumours.tpm.tsv.gz"
        fusions = self.data / "panel/msk_met_2021.sv.tsv.gz"
        reports = self.data / "reports/origimed_2020/alterations.tsv.gz"
        for command, path, *options in (
            ("alterations-to-features", reports, "--assay=exome"),
            ("fusions-to-features", fusions),
            ("expr-to-features", matrix),
        ):
            ours, floor = compare(3, [self._table(command, path, *options)], [read_csv(path)])
            self.board.ratio(f"{command} on {path.name} / read_csv", ours, floor)
        with gzip.open(matrix) as file:
            size = (self.work / "expr-to-features.tsv").stat().st_size / file.seek(0, os.SEEK_END)
        self.board.at_most("an expression table's size / its matrix", size, 1.5)


def main() -> None:
    names = ("one", "genome", "files", "cohort", "reports", "others")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=names, action="append")
    parser.add_argument("--shared", type=Path, default=HERE.parents[1] / "shared")
    parser.add_argument("--fasta", type=Path, help="a whole GRCh37, with names such as chr1")
    parser.add_argument("--model", default="default")
    parser.add_argument("--project", default="LUAD", help="TCGA project of the smaller cohorts")
    parser.add_argument("--work", type=Path, help="folder in which to keep the simulated VCF")
    arguments = parser.parse_args()
    if not arguments.shared.is_dir():
        parser.error(f"the data folder {arguments.shared} is missing")
    board, shared = Scoreboard(), arguments.shared.resolve()
    exome = shared / "formats/whole_cases/T001-BRCA.grch37.vcf.gz"
    with tempfile.TemporaryDirectory() as scratch:
        work = arguments.work or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        # As after an installation, no job compiles its modules.
        os.environ.update(PYTHONPYCACHEPREFIX=str(work / "bytecode"), PYTHONDONTWRITEBYTECODE="")
        run(tumortracer("run", "--example", "--outdir", work / "run"), IMPORTS)
        fasta = arguments.fasta or shared / "data/reference/GRCh37.sparse.fa.gz"
        jobs = Benchmarks(
            shared / "data", fasta, exome, arguments.model, arguments.project, work, board
        )
        for name in arguments.only or names:
            getattr(jobs, name)()
    raise SystemExit(board.missed > 0)


if __name__ == "__main__":
    main()

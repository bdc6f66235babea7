"""What a tumour's report and its PDF cost beside importing the libraries, and their size."""

import argparse
import tempfile
from pathlib import Path

from measure import Cost, Scoreboard, compare, python, run, tumortracer

_ONE_SAMPLE = """
import sys
from pathlib import Path
from tumortracer_tools.features.table_file import read_table, write_table
table = read_table(Path(sys.argv[1]))
first = next(iter(table.samples))
write_table(table.select([first]).renamed({first: "tumour"}), Path(sys.argv[2]))
"""


def one_tumour(shared: Path, work: Path) -> list[Path]:
    """All three inputs under one name: they need not be one patient's to be timed."""
    tables = [work / f"{kind}.tsv" for kind in ("calls", "segments", "expression")]
    run(
        tumortracer(
            *("call-to-features", shared / "formats/whole_cases/T001-BRCA.grch37.vcf.gz"),
            *("--reference", shared / "data/reference/GRCh37.sparse.fa.gz", "-o", tables[0]),
        ),
        tumortracer(
            *("cn-to-genes", shared / "data/outside/pancreas_utsw_2015/segments.seg.gz"),
            *("--build", "GRCh37", "-o", tables[1]),
        ),
        tumortracer(
            "expr-to-features",
            shared / "data/outside/expression/pdac_moffitt2015.tpm.tsv.gz",
            "-o",
            tables[2],
        ),
        *(python("-c", _ONE_SAMPLE, table, table.with_suffix(".one.tsv")) for table in tables),
    )
    return [table.with_suffix(".one.tsv") for table in tables]


def _added(full: Cost, bare: Cost) -> Cost:
    return Cost(full.wall - bare.wall, full.cpu - bare.cpu, full.megabytes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path(__file__).parents[2] / "shared")
    parser.add_argument("--model", default="default")
    options, board = parser.parse_args(), Scoreboard()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        tables = one_tumour(options.shared, work)
        predict = tumortracer("predict", *tables, "--model", options.model, "-o", work / "out.tsv")
        imports = python("-c", "import pandas, pysam, onnxruntime, click")
        report = [*predict, "--report", work / "report"]
        bare, pages, pdf, floor = compare(7, [predict], [report], [[*report, "--pdf"]], [imports])
        board.ratio("what a report adds to a tumour / the imports", _added(pages, bare), floor, 1)
        board.ratio("what its PDF adds / the imports", _added(pdf, pages), floor, 0.6)
        size = sum(path.stat().st_size for path in work.glob("report/tumour.*"))
        board.at_most("a tumour's page, JSON and PDF, in MB", size / 1e6, 1)
    raise SystemExit(board.missed > 0)


if __name__ == "__main__":
    main()

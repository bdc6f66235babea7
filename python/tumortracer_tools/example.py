"""Simulated tumours, for trying the tools and testing them. They are no evidence of accuracy.

Only the drivers have their real bases. The rest are invented, so use them without a reference.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
import pandas as pd

from tumortracer_tools.data import shipped_toml
from tumortracer_tools.genome.arms import arms
from tumortracer_tools.genome.builds import CHROMOSOMES, Build, chromosome_lengths
from tumortracer_tools.genome.genes import cancer_genes
from tumortracer_tools.genome.transcripts import POSITION_BITS, transcripts
from tumortracer_tools.output import Outputs, write_tsv

BUILD: Build = "GRCh38"
EXAMPLE_NAME = "simulated-colorectal"
NOTICE = "SIMULATED by tumortracer: these are not the data of any patient"
_OPPOSITE = str.maketrans("ACGT", "TGCA")


class Driver(NamedTuple):
    gene: str
    cds_position: int
    context: str  # five bases of the coding strand, with the changed one in the middle
    alt: str


@dataclass(frozen=True)
class Cancer:
    cancer_type: str
    site: str
    drivers: Sequence[Driver]
    processes: Mapping[str, float]  # weights over _BACKGROUND, such as of N[C>T]G; N is any base
    arm_ratios: Mapping[str, float]
    markers: Sequence[str]


_BACKGROUND = {"N[C>T]N": 20, "N[C>A]N": 12, "N[C>G]N": 5, "N[T>C]N": 9, "N[T>A]N": 5, "N[T>G]N": 5}
_LISTED = shipped_toml("example/cancers")["cancers"]
COLORECTAL, LUNG, MELANOMA = CANCERS = msgspec.convert(_LISTED, list[Cancer])


@dataclass(frozen=True)
class Example:
    calls: Path
    segments: Path
    sample: str
    build: Build = BUILD


@dataclass(frozen=True)
class ExampleCohort:
    calls: Path
    segments: Path
    expression: Path
    labels: Path
    build: Build = BUILD


def write_example(
    folder: Path, cancer: Cancer = COLORECTAL, sample: str = EXAMPLE_NAME, seed: int = 0
) -> Example:
    """One exome as a VCF, with its segments."""
    random = np.random.default_rng(seed)
    example = Example(folder / f"{sample}.vcf", folder / f"{sample}.seg", sample)
    folder.mkdir(parents=True, exist_ok=True)
    example.calls.write_text(_vcf(_calls(cancer.drivers, cancer, 105, random), sample))
    _write(_segments(cancer.arm_ratios, sample, random), example.segments)
    return example


def write_cohort(
    folder: Path, per_class: int = 12, calls: int = 25, genes: int = 60, seed: int = 0
) -> ExampleCohort:
    """Labelled tumours of three types: a MAF, segments, a TPM matrix and a sheet."""
    random = np.random.default_rng(seed)
    markers = [gene for cancer in CANCERS for gene in cancer.markers]
    measured = [*markers, *sorted(cancer_genes() - set(markers))][:genes]
    usual = random.normal(3, 1.5, len(measured))
    mafs, segments, labels, tpm = [], [], [], {}
    for number in range(per_class * len(CANCERS)):
        cancer, name = CANCERS[number % len(CANCERS)], f"simulated-{number + 1:03d}"
        drivers = [driver for driver in cancer.drivers if random.random() < 0.7]
        ratios = {arm: ratio for arm, ratio in cancer.arm_ratios.items() if random.random() < 0.7}
        mafs.append(_calls(drivers, cancer, calls, random).assign(Tumor_Sample_Barcode=name))
        segments.append(_segments(ratios, name, random))
        tpm[name] = 2 ** random.normal(usual + 5 * np.isin(measured, cancer.markers), 0.8)
        sex = random.choice(["female", "male"])
        labels.append((name, name, cancer.cancer_type, cancer.site, sex))
    cohort = ExampleCohort(
        folder / "simulated.calls.maf",
        folder / "simulated.segments.seg",
        folder / "simulated.expression.tsv",
        folder / "simulated.labels.tsv",
    )
    _write(pd.concat(mafs).assign(NCBI_Build=BUILD), cohort.calls)
    _write(pd.concat(segments), cohort.segments)
    write_tsv(pd.DataFrame({"gene": measured} | tpm), cohort.expression, "%.2f")
    columns = ["sample", "patient", "cancer_type", "site", "sex"]
    write_tsv(pd.DataFrame(labels, columns=columns), cohort.labels)
    return cohort


def _write(table: pd.DataFrame, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#{NOTICE}\n" + table.to_csv(sep="\t", index=False, lineterminator="\n"))


def _calls(
    drivers: Sequence[Driver], cancer: Cancer, passengers: int, random: np.random.Generator
) -> pd.DataFrame:
    genes = transcripts(BUILD)
    processes = {**_BACKGROUND, **cancer.processes}
    weights = np.array(list(processes.values()))
    lengths = np.where(genes.is_cancer_gene, 0, genes.length)
    changes = list(drivers)
    for process, gene in zip(
        random.choice(list(processes), passengers, p=weights / weights.sum()),
        random.choice(len(lengths), passengers, p=lengths / lengths.sum()),
        strict=True,
    ):
        pattern = f"N{process[0]}{process[2]}{process[6]}N"
        context = "".join(random.choice(list("ACGT")) if base == "N" else base for base in pattern)
        change = (context, process[4])
        change = _other_strand(*change) if random.random() < 0.5 else change
        changes.append(Driver(genes.symbol[gene], random.integers(4, lengths[gene] - 2), *change))

    numbers = {symbol: number for number, symbol in enumerate(genes.symbol.tolist())}
    rows = []
    for symbol, cds_position, context, alt in changes:
        gene = numbers[symbol]
        locus = genes.cds_locus(np.array([gene]), np.array([cds_position - 1]))[0]
        contig, position = divmod(int(locus), 1 << POSITION_BITS)
        context, alt = (context, alt) if genes.forward[gene] else _other_strand(context, alt)
        reads = int(random.binomial(100, random.uniform(0.12, 0.35)))
        rows.append((contig, position + 1, context[2], alt, context, 100 - reads, reads))
    columns = ["Chromosome", "Start_Position", "Reference_Allele", "Tumor_Seq_Allele2", "CONTEXT"]
    table = pd.DataFrame(sorted(rows), columns=[*columns, "t_ref_count", "t_alt_count"])
    return table.assign(Chromosome=[f"chr{CHROMOSOMES[index]}" for index in table["Chromosome"]])


def _other_strand(context: str, alt: str) -> tuple[str, str]:
    return context.translate(_OPPOSITE)[::-1], alt.translate(_OPPOSITE)


def _vcf(calls: pd.DataFrame, sample: str) -> str:
    lines = [
        "##fileformat=VCFv4.2",
        f"##source={NOTICE}",
        *(f"##contig=<ID=chr{name},length={n}>" for name, n in chromosome_lengths(BUILD).items()),
        '##INFO=<ID=CONTEXT,Number=1,Type=String,Description="REF with two bases on each side">',
        '##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">',
        '##FORMAT=<ID=AD,Number=R,Type=Integer,Description="Reads of each allele">',
        f"##tumor_sample={sample}",
        f"#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tNORMAL\t{sample}",
    ]
    for contig, position, ref, alt, context, ref_reads, alt_reads in calls.to_numpy():
        site = f"{contig}\t{position}\t.\t{ref}\t{alt}\t.\tPASS\tCONTEXT={context}"
        lines.append(f"{site}\tGT:AD\t0/0:60,0\t0/1:{ref_reads},{alt_reads}")
    return "\n".join(lines) + "\n"


def _segments(
    arm_ratios: Mapping[str, float], sample: str, random: np.random.Generator
) -> pd.DataFrame:
    table = arms(BUILD).query("chrom != 'Y'")
    ratios = [arm_ratios.get(name, 0) + random.normal(0, 0.02) for name in table["name"]]
    return pd.DataFrame(
        {
            "ID": sample,
            "chrom": table["chrom"],
            "loc.start": table["start"] + 1,
            "loc.end": table["end"],
            "seg.mean": np.round(ratios, 3),
        }
    )


def write_example_folder(outdir: Path) -> list[str]:
    with Outputs() as outputs:
        folder = outputs.folder(outdir)
        tumour, cohort = write_example(folder), write_cohort(folder)
        drafts = {
            "tumour.vcf": tumour.calls,
            "tumour.seg": tumour.segments,
            "cohort.maf": cohort.calls,
            "cohort.seg": cohort.segments,
            "cohort.tpm.tsv": cohort.expression,
            "labels.tsv": cohort.labels,
        }
        for name, draft in drafts.items():
            draft.rename(folder / name)
        (folder / "files.csv").write_text(f"sample,path\n{tumour.sample},tumour.seg\n")
        (folder / "patients.csv").write_text(
            f"sample,sex,calls,segments\n{tumour.sample},female,tumour.vcf,tumour.seg\n"
        )
        sets = ([cancer.cancer_type, "simulated markers", *cancer.markers] for cancer in CANCERS)
        (folder / "markers.gmt").write_text("".join("\t".join(line) + "\n" for line in sets))
        return sorted(path.name for path in folder.iterdir())

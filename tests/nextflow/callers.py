"""The simulated colorectal tumour, as somatic callers write it."""

import gzip

from nextflow.pipeline import SIMULATED
from tumortracer_tools.genome.builds import chromosome_lengths

_LINES = (SIMULATED / "colorectal.vcf").read_text().splitlines()
_CONTIGS = [line for line in _LINES if line.startswith("##contig")]
_RECORDS = [line.split("\t") for line in _LINES if not line.startswith("#")]
SNVS = [(chrom, pos, ref, alt) for chrom, pos, _, ref, alt, *_ in _RECORDS]
APC_FRAMESHIFT = ("chr5", "112839520", "AAAAGA", "A")
_COLUMNS = "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tNORMAL\tTUMOR"


def _write(path, lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    data = ("\n".join(lines) + "\n").encode()
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


def _vcf(path, header, calls, rest):
    rows = [f"{chrom}\t{pos}\t.\t{ref}\t{alt}\t.\tPASS\t{rest}" for chrom, pos, ref, alt in calls]
    return _write(path, ["##fileformat=VCFv4.2", *header, *_CONTIGS, _COLUMNS, *rows])


def reference(path):
    """GRCh38's lengths, as a sparse file that has letters only around the tumour's calls."""
    index, starts, unknown = [], {}, b"N" * 4096
    with path.open("wb") as fasta:
        for name, length in chromosome_lengths("GRCh38").items():
            fasta.write(f">chr{name}\n".encode())
            starts[f"chr{name}"] = fasta.tell()
            index.append(f"chr{name}\t{length}\t{fasta.tell()}\t{length}\t{length + 1}")
            fasta.seek(length - len(unknown), 1)
            fasta.write(unknown + b"\n")
        for chrom, pos, _, _ in [*SNVS, APC_FRAMESHIFT]:
            fasta.seek(starts[chrom] + int(pos) - len(unknown) // 2)
            fasta.write(unknown)
        for chrom, pos, *_, info, _, _, _ in _RECORDS:
            fasta.seek(starts[chrom] + int(pos) - 3)
            fasta.write(info.removeprefix("CONTEXT=").encode())
    _write(path.with_name(f"{path.name}.fai"), index)
    return path


def mutect(path):
    columns = "contig\tposition\tref_allele\talt_allele\ttumor_name\tt_lod_fstar\tjudgement"
    rows = ["\t".join([*call, "TUMOR", "40", "KEEP"]) for call in SNVS]
    return _write(path, ["## muTector v1.0.47986", columns, *rows])


def mutect2(path, calls=SNVS):
    header = ["##source=FilterMutectCalls", "##tumor_sample=TUMOR", "##normal_sample=NORMAL"]
    return _vcf(path, header, calls, ".\tGT:AD\t0/0:60,0\t0/1:70,30")


def strelka(path, calls):
    header = ["##source=strelka", "##content=strelka somatic calls"]
    return _vcf(path, header, calls, "SOMATIC\tDP\t60\t100")


def manta(path):
    """A deletion that joins TMPRSS2 to ERG."""
    header = [
        "##source=GenerateSVCandidates 1.6.0",
        '##INFO=<ID=SVTYPE,Number=1,Type=String,Description="">',
        '##INFO=<ID=SOMATIC,Number=0,Type=Flag,Description="">',
    ]
    rest = "END=41500000;SVTYPE=DEL;SOMATIC\tPR\t40,0\t30,12"
    return _vcf(path, header, [("chr21", "38500000", "N", "<DEL>")], rest)


def varscan(path, calls):
    counts = "GT:RD:AD:FREQ\t0/0:60:0:0%\t0/1:70:30:30%"
    return _vcf(path, ["##source=VarScan2"], calls, f"SOMATIC;SS=2\t{counts}")


def segments(path, columns, row, source="colorectal.seg"):
    """`row` makes a line's cells from chrom, start, end and the log2 ratio."""
    given = [line.split("\t") for line in (SIMULATED / source).read_text().splitlines()[2:]]
    rows = [row(f"chr{chrom}", start, end, float(ratio)) for _, chrom, start, end, ratio in given]
    return _write(path, ["\t".join(map(str, cells)) for cells in [columns, *rows]])


def ascat(path):
    columns = ["sample", "chr", "startpos", "endpos", "nMajor", "nMinor"]
    return segments(path, columns, lambda *s: ["tumour", *s[:3], round(2 * 2 ** s[3]) - 1, 1])


def cnvkit(path, source="colorectal.seg"):
    columns = ["chromosome", "start", "end", "gene", "log2", "depth", "probes", "weight"]
    return segments(path, columns, lambda *s: [*s[:3], "-", s[3], 100, 500, 400], source)

"""Small genomes, VCFs and MAFs built in code, for the tests of somatic calls."""

import random
from functools import cache
from itertools import product

import pandas as pd

from tumortracer_tools.features.calls.readers import read_calls
from tumortracer_tools.formats.texts import Texts
from tumortracer_tools.genome.builds import chromosome_lengths
from tumortracer_tools.genome.transcripts import transcripts

# Written in the textbook's order, apart from the product's own table.
CODE = dict(
    zip(
        map("".join, product("TCAG", repeat=3)),
        "FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG",
        strict=True,
    )
)
OPPOSITE = dict(zip("ACGT", "TGCA", strict=True))
VCF_COLUMNS = ["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO"]
GENES = ("NF2", "CHEK2", "ACO2")  # on chr22: forward, reverse, and one that is no cancer gene


def reverse_complement(text):
    return "".join(OPPOSITE[base] for base in reversed(text))


class Gene:
    """A shipped gene with an invented sequence. Positions are 1-based."""

    def __init__(self, symbol, build):
        genes = transcripts(build)
        number = genes.symbol.tolist().index(symbol)
        own = genes.gene == number
        pieces = zip(genes.start[own] % 2**32, genes.end[own] % 2**32, strict=True)
        self.forward = bool(genes.forward[number])
        self.step = 1 if self.forward else -1
        self.positions = [p + 1 for start, end in pieces for p in range(start, end)][:: self.step]
        self.exon_ends = [
            place + 1
            for place, position in enumerate(self.positions[:-1])
            if self.positions[place + 1] != position + self.step
        ]
        dice = random.Random(symbol)
        sense = [codon for codon in CODE if CODE[codon] != "*"]
        self.cds = "ATG" + "".join(dice.choices(sense, k=len(self.positions) // 3 - 2)) + "TAA"
        bases = {}
        for position, shift in product(self.positions, range(-8, 9)):
            bases.setdefault(position + shift * self.step, dice.choice("ACGT"))
        bases |= dict(zip(self.positions, self.cds, strict=True))
        self.bases = {position: self.strand(base) for position, base in bases.items()}

    def strand(self, text):
        return text if self.forward else reverse_complement(text)

    def at(self, cds_position, intron=0):
        return self.positions[cds_position - 1] + intron * self.step

    def text(self, start, length):
        return "".join(self.bases[start + place] for place in range(length))

    def snv(self, cds_position, alt=None, intron=0):
        """(position, REF, ALT), where `alt` is on the coding strand."""
        position = self.at(cds_position, intron)
        ref = self.bases[position]
        return position, ref, self.strand(alt) if alt else OPPOSITE[ref]

    def deletion(self, cds_position, length, intron=0):
        first = self.at(cds_position, intron)
        anchor = min(first, first + (length - 1) * self.step) - 1
        return anchor, self.text(anchor, length + 1), self.bases[anchor]

    def insertion(self, after, inserted):
        anchor = self.at(after) - (not self.forward)
        return anchor, self.bases[anchor], self.bases[anchor] + self.strand(inserted)

    def amino_acids(self, changes):
        """Before and after, for {CDS position: base} within one codon."""
        start = (min(changes) - 1) // 3 * 3
        after = "".join(changes.get(start + n + 1, self.cds[start + n]) for n in range(3))
        return CODE[self.cds[start : start + 3]], CODE[after]


@cache
def gene(symbol, build="GRCh38"):
    return Gene(symbol, build)


def write_fasta(path, build="GRCh38", name="chr22"):
    sequence = bytearray(b"N" * chromosome_lengths(build)["22"])
    for symbol in GENES:
        for position, base in gene(symbol, build).bases.items():
            sequence[position - 1] = ord(base)
    lines = (sequence[start : start + 5000] for start in range(0, len(sequence), 5000))
    path.write_bytes(f">{name}\n".encode() + b"\n".join(lines) + b"\n")
    return path


def write_vcf(path, lines, header=(), columns=("NORMAL", "TUMOR"), build="GRCh38"):
    """A line is text with spaces for tabs, or (position, REF, ALT) on chr22."""
    top = ["##fileformat=VCFv4.2", *header]
    if build:
        top.append(f"##contig=<ID=chr22,length={chromosome_lengths(build)['22']}>")
    names = VCF_COLUMNS + ["FORMAT"] * bool(columns)
    body = [
        line
        if isinstance(line, str)
        else "chr22 {} . {} {} . PASS . GT:AD 0/0:40,0 0/1:30,10".format(*line)
        for line in lines
    ]
    body = [line.replace(" ", "\t") for line in body]
    path.write_text("\n".join([*top, "\t".join([*names, *columns]), *body]) + "\n")
    return path


MAF_COLUMNS = [
    "Tumor_Sample_Barcode",
    "NCBI_Build",
    "Chromosome",
    "Start_Position",
    "Reference_Allele",
    "Tumor_Seq_Allele2",
]


def write_maf(path, samples, extra=(), build="GRCh38"):
    """`samples` maps a name to its (position, REF, ALT, *extra cells), spelled as in a VCF."""
    rows = [[*MAF_COLUMNS, *extra]]
    for name, calls in samples.items():
        for position, ref, alt, *cells in calls:
            if len(ref) != len(alt) and ref[0] == alt[0]:
                position, ref, alt = position + (len(ref) > 1), ref[1:] or "-", alt[1:] or "-"
            rows.append([name, build, "22", position, ref, alt, *cells])
    return write_rows(path, rows)


def write_rows(path, rows):
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    return path


def _of_allele(table, sample):
    if sample is None:
        (sample,) = table.samples
    return table.rows[table.rows["sample"] == sample]


def values(table, sample=None, prefix=""):
    rows = _of_allele(table, sample)
    pairs = zip(rows["feature"], rows["value"], strict=True)
    return {feature: value for feature, value in pairs if feature.startswith(prefix)}


def hotspots(table, sample=None):
    rows = _of_allele(table, sample)
    pairs = zip(rows["feature"], rows["note"], strict=True)
    return {f.removeprefix("hotspot:"): note for f, note in pairs if f.startswith("hotspot:")}


def info(table):
    (only,) = table.samples.values()
    return only


def declared(kind, name):
    return f'##{kind}=<ID={name},Number=.,Type=String,Description="">'


def call_frame(path, column=None):
    columns = vars(read_calls(path, column).calls).items()
    return pd.DataFrame(
        {name: own.cells() if isinstance(own, Texts) else own for name, own in columns}
    )


def kept(path, column=None):
    """Position, ALT, tumour reads and depth of the calls that pass the caller's own rule."""
    calls = call_frame(path, column).query("dropped == ''").fillna({"tumor_reads": -1})
    return calls[["position", "alt", "tumor_reads", "tumor_depth"]].to_numpy().tolist()

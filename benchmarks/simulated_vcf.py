"""Write a genome's worth of Mutect2-style calls: simulated_vcf.py FASTA RECORDS OUTPUT"""

import random
import sys

import pysam

from tumortracer_tools.genome.builds import chromosome_lengths

_INFO = {"DP": "Integer", "ECNT": "Integer", "GERMQ": "Integer", "POPAF": "Float", "TLOD": "Float"}
_FORMAT = {"GT": "1,String", "AD": "R,Integer", "AF": "A,Float", "DP": "1,Integer"}


def header(lengths: dict[str, int]) -> str:
    lines = ["##fileformat=VCFv4.2", "##source=Mutect2", "##source=FilterMutectCalls"]
    lines += ['##FILTER=<ID=weak_evidence,Description="">']
    lines += [
        f'##INFO=<ID={key},Number=1,Type={kind},Description="">' for key, kind in _INFO.items()
    ]
    for key, layout in _FORMAT.items():
        number, kind = layout.split(",")
        lines.append(f'##FORMAT=<ID={key},Number={number},Type={kind},Description="">')
    lines += [f"##contig=<ID=chr{name},length={length}>" for name, length in lengths.items()]
    lines.append("#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tNORMAL\tTUMOR\n")
    return "\n".join(lines)


def record(contig: str, position: int, base: str, dice: random.Random) -> str:
    ref = dice.choice("ACGT") if base == "N" else base
    alt = ref + "T" if dice.random() < 0.1 else dice.choice("ACGT".replace(ref, ""))
    verdict = "weak_evidence" if dice.random() < 0.1 else "PASS"
    reads, depth = dice.randint(4, 25), dice.randint(60, 120)
    info = f"DP={depth + 40};ECNT=1;GERMQ=93;POPAF=6;TLOD={3.1 * reads:.2f}"
    tumor = f"0/1:{depth - reads},{reads}:{reads / depth:.3f}:{depth}"
    site = f"{contig}\t{position + 1}\t.\t{ref}\t{alt}\t.\t{verdict}\t{info}"
    return f"{site}\tGT:AD:AF:DP\t0/0:40,0:0.02:40\t{tumor}\n"


def main(fasta: str, records: int, output: str) -> None:
    dice, lengths = random.Random(0), chromosome_lengths("GRCh37")
    with pysam.FastaFile(fasta) as genome, pysam.BGZFile(output, "wb", None) as file:
        file.write(header(lengths).encode())
        for name, length in lengths.items():
            bases = genome.fetch(f"chr{name}").upper()
            share = round(records * length / sum(lengths.values()))
            for position in sorted(dice.sample(range(length), share)):
                file.write(record(f"chr{name}", position, bases[position], dice).encode())


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), sys.argv[3])

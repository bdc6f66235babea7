"""Derive the shipped arm table: python scripts/build_arm_table.py ../shared/data/reference"""

import argparse
from pathlib import Path

import pandas as pd

from tumortracer_tools.genome.arms import ARM_TABLE
from tumortracer_tools.genome.builds import BUILDS

# The short arms of the acrocentric chromosomes are repeats, which no assay measures.
LEFT_OUT = {"13p", "14p", "15p", "21p", "22p", "Yp", "Yq"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path)
    reference = parser.parse_args().reference
    rows = []
    for build in BUILDS:
        for row in pd.read_csv(reference / f"centromeres.{build}.tsv", sep="\t").to_dict("records"):
            chrom = row["chrom"].removeprefix("chr")
            rows.append((build, f"{chrom}p", chrom, 0, row["cen_start"]))
            rows.append((build, f"{chrom}q", chrom, row["cen_end"], row["length"]))
    table = pd.DataFrame(rows, columns=["build", "name", "chrom", "start", "end"])
    table[~table["name"].isin(LEFT_OUT)].to_csv(ARM_TABLE, sep="\t", index=False)


if __name__ == "__main__":
    main()

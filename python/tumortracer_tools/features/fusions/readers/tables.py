"""Any table with a row for each rearrangement, read by what its columns are called."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tumortracer_tools.errors import InputError
from tumortracer_tools.formats.columns import key, vocabulary
from tumortracer_tools.formats.delimited import open_table
from tumortracer_tools.formats.refusals import refuse_lines, refuse_mistaken
from tumortracer_tools.formats.vcf import verdicts
from tumortracer_tools.formats.vcf.verdicts import NOT_SOMATIC
from tumortracer_tools.genome.breakpoints import gene_at
from tumortracer_tools.genome.builds import BUILDS, build_named, chromosome
from tumortracer_tools.genome.compression import SMALL
from tumortracer_tools.genome.genes import listed_genes

from .records import GERMLINE, REJECTED, UNNAMED, FusionFile, Rearrangement, gene_named, pair_named

LOW_CONFIDENCE = "low confidence"
PairRow = Mapping[str, Any]  # lacks the columns that the table lacks
_YES = (*verdicts.YES, "1", "reported")
_NO = (*verdicts.NO, "negative", "absent", "notdetected", "notpresent", "nocall")
_SIDES = (1, 2)
_ORDERED, _UNORDERED, _TEXTS = map(vocabulary, ("ordered_partners", "partners", "fusions"))
_POSITIONS = {f"position{side}": f"site{side}_position" for side in _SIDES}
_NAMING = sum((*_UNORDERED.values(), *_ORDERED.values(), *_TEXTS.values()), ())


def read(path: Path) -> FusionFile:
    empty = "is empty; a caller that finds no fusion still writes its header line"
    table = open_table(path, empty, naming=_NAMING, max_rows=SMALL.rows)
    refuse_mistaken(table, "fusions")
    callers = vocabulary("fusion_callers")
    caller = next((name for name in callers if table.has(callers[name])), "gene pairs")
    has_ends = table.has(*_ORDERED.values()) and not table.has(*_UNORDERED.values())
    genes = _ORDERED if has_ends else _UNORDERED
    if not (table.has(*genes.values()) or table.has((*_TEXTS["pair"], "sv_status"))):
        raise InputError(
            "is in no known format of fusions; a plain table needs the columns gene1 and gene2, or "
            f"fusion as in EML4::ALK, and sample if it has several ({table.listing()})",
            path,
        )
    rows = table.fields(genes | _TEXTS, _POSITIONS).frame()
    if "sample" in rows:
        refuse_lines(rows["sample"] == "", "names no sample", path)
    fields = list(rows.columns)
    by_sample: dict[str, list[Rearrangement]] = defaultdict(list)
    for line, *cells in rows.itertuples(name=None):
        row = dict(zip(fields, cells, strict=True))
        record = _rearrangement(row, is_ordered=has_ends or caller == "Arriba")
        words = re.findall(r"\w+", "" if record.first or record.second else row.get("pair", ""))
        if not listed_genes().isdisjoint(words):
            cause = f"line {line} has {row['pair'][:60]!r}, where a pair such as EML4::ALK belongs"
            raise InputError(cause, path)
        by_sample[row.get("sample", UNNAMED)].append(record._replace(dropped=_dropped(row)))
    records = [record for group in by_sample.values() for record in group]
    reasons = {record.dropped for record in records}
    if caller == "Arriba" and REJECTED in reasons and "" not in reasons:
        raise InputError("holds the fusions that Arriba discarded; give its fusions.tsv", path)
    if len(records) > 2 and not any(record.first or record.second for record in records):
        raise InputError(f"names no human gene in its {len(records):,} rows", path)
    builds = set(map(build_named, rows["build"].unique())) if "build" in rows else set()
    build = builds.pop() if len(builds) == 1 else None
    return FusionFile(path, caller, dict(by_sample) or {UNNAMED: []}, "sample" in rows, build)


def _rearrangement(row: PairRow, is_ordered: bool) -> Rearrangement:
    named = [
        gene_named(row.get(f"gene{side}", "")) or gene_named(row.get(f"entrez{side}", ""))
        for side in _SIDES
    ]
    # Some rows give the two positions in the other order than the two names.
    genes = named.copy()
    for side in _SIDES:
        if not named[side - 1] and (gene := _gene_by_position(row, side)) not in named:
            genes[side - 1] = gene
    # Where the other end lies in no gene, MSK-IMPACT names the one gene twice.
    chroms = {chromosome(row.get(f"chrom{side}", "")) for side in _SIDES} - {None}
    if genes[0] == genes[1] and len(chroms) == 2:
        genes[1] = ""
    if not any(genes):
        genes[0] = gene_named(row.get("gene", ""))
    sites = Rearrangement(genes[0], genes[1])
    if all(genes) and (is_ordered or key(row.get("ordered", "")) in _YES):
        return sites._replace(is_ordered=not re.search("5'-5'|3'-3'", row.get("type", "")))
    # One cell may name a partner that the sites lack, or give their order.
    pair = pair_named(row.get("pair", ""))
    paired = [pair.first, pair.second]
    agrees = sorted(genes) == sorted(paired) if all(genes) else set(genes) <= {"", *paired}
    is_split_gene = pair.first == pair.second and len(chroms) == 2
    return pair if agrees and not is_split_gene else sites


def _gene_by_position(row: PairRow, side: int) -> str:
    build, position = build_named(row.get("build", "")), row.get(f"position{side}", 0)
    if build and position > 0:
        gene = gene_at(build, chromosome(row.get(f"chrom{side}", "")), position)
        return gene.symbol if gene else ""
    # Arriba states no build, so a gene must also be among the neighbours that it lists.
    site = re.fullmatch(r"(\w+):(\d{1,10})", row.get(f"breakpoint{side}", ""))
    genes = (gene_at(build, chromosome(site[1]), int(site[2])) for build in BUILDS if site)
    neighbours = re.split("[,(]", row.get(f"gene{side}", ""))
    return next((gene.symbol for gene in genes if gene and gene.symbol in neighbours), "")


def _dropped(row: PairRow) -> str:
    status = verdicts.plainly_rejects(row.get("status", ""))
    # DRAGEN writes remarks after `PASS;`, and Arriba counts the reads of a filter that took some.
    filters = re.sub(r"^PASS;.*|\w+\(\d+\)", "", row.get("filter", ""), flags=re.I)
    is_kept = key(row["keep"]) in _YES if "keep" in row else not verdicts.by_filter(filters)
    if status or not is_kept or key(row.get("status", "")) in _NO:
        return GERMLINE if status == NOT_SOMATIC else REJECTED
    return LOW_CONFIDENCE if key(row.get("confidence", "")) in ("low", "lowconfidence") else ""

"""A tumour's changes in cancer genes, by name and by kind."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from tumortracer_tools.data import shipped_rows
from tumortracer_tools.features.assay import TERT_PROMOTER
from tumortracer_tools.features.calls.encoding.hotspots import parse_change
from tumortracer_tools.features.calls.filters.known_variants import hotspots, unpacked
from tumortracer_tools.features.findings.clonal_markers import RAREST, Marker, is_common_driver
from tumortracer_tools.features.findings.profiles import ALL, MUTATED, ClassProfiles
from tumortracer_tools.features.findings.tumour import Measured
from tumortracer_tools.features.names import FRACTION, TRUNCATING
from tumortracer_tools.features.table import UNREAD_CODON
from tumortracer_tools.genome.builds import BUILDS, Build
from tumortracer_tools.genome.transcripts import transcripts

from .evidence import mutated_genes

_TRUNCATES = re.compile(r"[A-Z]\d+\*|frameshift|splice")
_USUAL_CHANGES = 10  # in cancer genes; a tumour with more is that much likelier to have any one


def gene_name(gene: str) -> str:
    return "TERT promoter" if gene == TERT_PROMOTER else gene


def change_name(feature: str, note: str, profiles: ClassProfiles) -> str:
    if note.startswith(UNREAD_CODON) or note in ("", "promoter"):
        bases = feature.split(":", 2)[2]
        fallback = f"{bases} ({note})" if note.startswith(UNREAD_CODON) else bases
        return profiles.protein_changes.get(feature, fallback)
    return re.sub("^in frame", "in-frame indel", note).replace("splice site", "splice-site change")


def mutations(calls: Measured, profiles: ClassProfiles) -> list[dict[str, Any]]:
    """The genes that cancers mutate most often come first."""
    genes, series = mutated_genes(calls), profiles.series("calls", calls.info.assay, ALL)
    listed, build = [], calls.info.build or BUILDS[0]
    for gene in sorted(genes, key=lambda g: (-series.frequency(MUTATED + g, ALL).share, g)):
        # Adjacent bases of one codon are several features with one name.
        kinds: dict[str, str] = {}
        for feature in genes[gene]:
            name = change_name(feature, calls.notes[feature], profiles)
            all_truncate = calls.values.get(TRUNCATING + gene, 0) >= len(genes[gene])
            if "skipping" not in name and (all_truncate or _TRUNCATES.match(name)):
                kinds[name] = "truncating"
            elif _is_hotspot(feature, build):
                kinds[name] = "hotspot"
            kinds.setdefault(name, "other")
        # Only a gene's highest fraction is kept, so it belongs to a change only if that is alone.
        fraction = calls.values.get(FRACTION + gene) if len(kinds) == 1 else None
        listed += [
            {
                "gene": gene_name(gene),
                "change": name,
                "kind": kind,
                "transcript": None if "isoform" in name else _transcripts(build).get(gene),
                "allele_fraction": None if fraction is None else round(fraction, 3),
            }
            for name, kind in (kinds or {"mutation": "other"}).items()
        ]
    return listed


def markers(calls: Measured, profiles: ClassProfiles) -> Iterator[Marker]:
    by_gene = mutated_genes(calls)
    burden = max(sum(map(len, by_gene.values())) / _USUAL_CHANGES, 1)
    for gene, features in by_gene.items():
        # Adjacent bases of one codon are one change.
        named = {change_name(f, calls.notes[f], profiles): f for f in sorted(features)}
        for name, feature in named.items():
            share = profiles.commonest_share("calls", feature)
            yield Marker(
                feature,
                f"{gene_name(gene)} {name}",
                min(max(share, RAREST) * burden, 1),
                gene,
                is_common_driver(gene, share),
                calls.values.get(FRACTION + gene),
            )


@cache
def _transcripts(build: Build) -> dict[str, str]:
    """The transcript on which each cancer gene's changes are numbered."""
    return {gene: ids[BUILDS.index(build)] for gene, *ids in shipped_rows("calls/transcripts")}


@cache
def _is_hotspot(feature: str, build: Build) -> bool:
    """Whether the base is often mutated in patients; an in-frame indel need only be near one."""
    change = parse_change(feature)
    if not change or change.gene == TERT_PROMOTER:
        return change is not None or feature.endswith("skipping")
    genes = transcripts(build)
    gene = _gene_index(change.gene, build)
    locus = genes.cds_locus(gene, np.full(len(gene), change.position - 1))
    starts, lengths = _hotspot_loci(build)
    alike = (lengths % 3 == 0) & ((lengths > 0) == (change.length > 0))
    reach = lengths[alike] + change.length
    return bool((abs(starts[alike] - locus[:, None]) <= reach).any())


@cache
def _gene_index(gene: str, build: Build) -> np.ndarray:
    return np.flatnonzero(transcripts(build).symbol == gene)[:1]


@cache
def _hotspot_loci(build: Build) -> tuple[np.ndarray, np.ndarray]:
    """Each hotspot's locus, and how many bases it inserts or deletes."""
    known = unpacked(hotspots(build))
    return known["start"].to_numpy(), abs(known["added"] - known["removed"]).to_numpy()

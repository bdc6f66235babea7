"""The tumour's copy number along the genome, beside a cancer type's."""

import math
from collections.abc import Mapping, Sequence
from itertools import count, groupby

from tumortracer_tools.features.copy_number.regions import bin_names, gene_bins
from tumortracer_tools.features.findings import drawing as style
from tumortracer_tools.features.findings.drawing import LEFT, SPAN, THIS_TUMOUR, Drawing, Text
from tumortracer_tools.features.findings.profiles import ALL, ClassProfiles
from tumortracer_tools.features.findings.reporter import Leading, Picture
from tumortracer_tools.features.findings.tumour import Measured
from tumortracer_tools.features.names import BIN

from .evidence import focal_genes, reported_genes

_COMMON_FOCAL = 0.02
_FAMILIES = ("amplified", "deleted")
_LINE, _LETTER = 13, 8.5  # the room that a gene's name takes
_GAIN, _LOSS = "#C8372D", "#2166AC"


def _ratios(segments: Measured) -> list[float | None]:
    ratios = (segments.values.get(BIN + name) for name in bin_names())
    return [None if ratio is None else round(ratio, 2) for ratio in ratios]


def profile_numbers(
    segments: Measured, profiles: ClassProfiles, leading: Leading
) -> Picture | None:
    ratios = _ratios(segments)
    if all(ratio is None for ratio in ratios):
        return None
    mean = profiles.exomes("segments").typical("bins", leading.label)
    series = profiles.series("segments", segments.info.assay, ALL)
    genes = [
        {"gene": gene["gene"], "bin": gene_bins()[gene["gene"]], "tumour": change}
        for change, gene in reported_genes(segments)
    ]
    genes.sort(
        key=lambda g: -sum(series.frequency(f"{f}:{g['gene']}", ALL).share for f in _FAMILIES)
    )
    return {"bins": bin_names(), "tumour": ratios, "usual": mean, "genes": genes}


def gene_numbers(segments: Measured, profiles: ClassProfiles, leading: Leading) -> Picture | None:
    """For a table of gene calls, which has no profile to draw."""
    changes = focal_genes(segments)
    if not changes or any(ratio is not None for ratio in _ratios(segments)):
        return None
    series = profiles.series("segments", segments.info.assay, leading.label)
    genes = []
    for gene, change in changes.items():
        shares = {f: series.frequency(f"{f}:{gene}", leading.label).share for f in _FAMILIES}
        rounded = {f: round(share, 3) * (share >= _COMMON_FOCAL) for f, share in shares.items()}
        if change or any(rounded.values()):
            genes.append({"gene": gene, "bin": gene_bins()[gene], "tumour": int(change)} | rounded)
    return {"bins": bin_names(), "genes": genes, "has_usual": series.has(leading.label)}


def _genome_panels(
    title: str, caption: str, bins: list[str], panels: int, height: float, gap: float = 0
) -> tuple[Drawing, list[float]]:
    """Empty panels with every other chromosome shaded and names below, and each panel's top.

    `gap` is left free below the first.
    """
    tops = [20 + panel * (height + 22) + gap * (panel > 0) for panel in range(panels)]
    foot = tops[-1] + height + gap * (panels == 1)
    drawing = Drawing(title, caption, foot + 16)
    step, start = SPAN / len(bins), 0
    by_chromosome = groupby(name.partition(":")[0].rstrip("pq") for name in bins)
    for number, (chromosome, group) in enumerate(by_chromosome):
        x, size = LEFT + start * step, len(list(group))
        for top in tops if number % 2 == 0 else ():
            drawing.box(style.BAND, x, top, size * step, height)
        if chromosome not in ("19", "21"):  # too narrow for their names
            drawing.texts.append(Text(x + size * step / 2, foot + 12, chromosome, "middle"))
        start += size
    return drawing, tops


def draw_profile(picture: Picture, usual_title: str) -> Drawing:
    panels = {THIS_TUMOUR: picture["tumour"]}
    if picture["usual"]:
        panels[usual_title] = picture["usual"]
    caption = "Log2 ratio by chromosome: gains red, losses blue. The usual picture is a mean."
    if picture["genes"]:
        caption += " A bar spans about 10 Mb, so it may not show the change in a marked gene."
    return genome_bars("Copy number", caption, picture["bins"], panels, picture["genes"])


def _gene_labels(genes: Sequence[Picture], bins: list[str]) -> list[tuple[float, int, Text]]:
    """Each gene's place, its sign, and its name on the first line where there is room for it."""
    labels: list[tuple[float, int, Text]] = []
    for gene in genes:
        place, name = LEFT + (bins.index(gene["bin"]) + 0.5) * SPAN / len(bins), gene["gene"]
        x = min(place, style.WIDTH - _LETTER * len(name) / 2)
        taken = {
            t.y for *_, t in labels if abs(t.x - x) < _LETTER * (len(t.text) + len(name) + 1) / 2
        }
        y = next(y for y in count(_LINE, _LINE) if y not in taken)
        colour = _GAIN if gene["tumour"] > 0 else _LOSS
        labels.append((place, gene["tumour"], Text(x, y, name, "middle", colour=colour)))
    return labels


def _mark_genes(
    drawing: Drawing, labels: list[tuple[float, int, Text]], zero: float, half: float
) -> None:
    for place, sign, text in labels:
        drawing.box(text.colour, place - 1, zero, 2, -sign * half)
        drawing.box(text.colour, place - 3, zero - sign * half, 6, sign * 5)
        drawing.texts.append(text._replace(y=zero + half + text.y))


def genome_bars(
    heading: str,
    caption: str,
    bins: list[str],
    panels: Mapping[str, list[float | None]],
    genes: Sequence[Picture] = (),
) -> Drawing:
    """`panels` has a log2 ratio for each bin, by title. `genes` are marked in the first."""
    half, step, labels = 20, SPAN / len(bins), _gene_labels(genes, bins)
    gap = max((text.y for *_, text in labels), default=0)
    drawing, tops = _genome_panels(heading, caption, bins, len(panels), 2 * half, gap)
    for (title, ratios), top in zip(panels.items(), tops, strict=True):
        largest = max(abs(ratio or 0) for ratio in ratios)
        limit = 1 if title == THIS_TUMOUR or largest > 0.5 else 0.5
        drawing.panel_title(top - 6, title)
        for side, label in enumerate([f"+{limit}", "0", f"\N{MINUS SIGN}{limit}"]):
            drawing.gridline(top + side * half, label)
        for index, ratio in enumerate(ratios):
            if ratio:
                x, size = LEFT + index * step, half * max(min(ratio / limit, 1), -1)
                drawing.box(_GAIN if ratio > 0 else _LOSS, x, top + half, step, -size)
    _mark_genes(drawing, labels, tops[0] + half, half)
    return drawing


def draw_genes(picture: Picture, usual_title: str) -> Drawing:
    genes, bins, half = picture["genes"], picture["bins"], 28
    own = _gene_labels([gene for gene in genes if gene["tumour"]], bins)
    gap = max((text.y for *_, text in own), default=0)
    caption = "Amplified genes in red and deleted genes in blue, along the chromosomes."
    drawing, tops = _genome_panels(
        "Gene copy number", caption, bins, 1 + picture["has_usual"], 2 * half, gap
    )
    drawing.panel_title(tops[0] - 6, THIS_TUMOUR + ": no gene is amplified or deleted" * (not own))
    drawing.gridline(tops[0] + half, "")
    _mark_genes(drawing, own, tops[0] + half, half)
    if not picture["has_usual"]:
        return drawing
    limit = math.ceil(max([0.1, *(g[f] for g in genes for f in _FAMILIES)]) * 10 - 1e-9) / 10
    zero, reach = tops[1] + half, 0.6 * half
    drawing.panel_title(tops[1] - 6, usual_title)
    for side in (-1, 0, 1):
        drawing.gridline(zero + side * reach, f"{limit:.0%}" if side else "0")
    for family, sign, colour in zip(_FAMILIES, (1, -1), (_GAIN, _LOSS), strict=True):
        common = sorted(
            (g | {"tumour": sign} for g in genes if g[family]), key=lambda g: -g[family]
        )
        for gene, (place, _, text) in zip(common, _gene_labels(common, bins), strict=True):
            size = sign * reach * gene[family] / limit
            drawing.box(colour, place - 2, zero, 4, -size)
            if text.y == _LINE:  # where names would collide, only the commonest gene is named
                drawing.texts.append(text._replace(y=zero - size + (-2 if sign > 0 else 10)))
    return drawing

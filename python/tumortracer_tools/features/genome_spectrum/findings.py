"""What a report says of a genome's burden and spectrum."""

from collections.abc import Iterator

from tumortracer_tools.features.calls.findings.figures import FLANKS, spectrum_drawing
from tumortracer_tools.features.findings.drawing import THIS_TUMOUR, Drawing
from tumortracer_tools.features.findings.profiles import ClassProfiles
from tumortracer_tools.features.findings.reporter import (
    Figure,
    FindingRow,
    Leading,
    Picture,
    Reporter,
    Summary,
)
from tumortracer_tools.features.findings.tumour import Measured
from tumortracer_tools.features.names import GENOME_SBS96
from tumortracer_tools.genome.substitutions import CONTEXTS
from tumortracer_tools.taxonomy import site_name
from tumortracer_tools.wording import counted

_MEGABASES = 2860  # of a genome that reads can be placed on


def _counts(genome: Measured) -> list[int]:
    return [round(count) for count in genome.array(GENOME_SBS96.of(CONTEXTS), 0).tolist()]


def _summary(genome: Measured, *_: object) -> Summary:
    snvs = sum(_counts(genome))
    return {"genome_burden": {"snvs": snvs, "per_megabase": round(snvs / _MEGABASES, 2)}}


def _rows(summary: Summary) -> Iterator[FindingRow]:
    burden = summary["genome_burden"]
    note = f"{counted(burden['snvs'], 'substitution')}, coding or not"
    yield FindingRow("Genome-wide burden", f"{burden['per_megabase']:g} a megabase", note)


def _numbers(genome: Measured, profiles: ClassProfiles, leading: Leading) -> Picture:
    usual = {site: profiles.genome_spectra.get(site) for site in leading.sites}
    return {"classes": CONTEXTS, "tumour": _counts(genome), "usual": usual}


def _draw(picture: Picture, _: str) -> Drawing:
    total = sum(picture["tumour"])
    title = f"{THIS_TUMOUR} ({counted(total, 'substitution')})"
    panels = {title: [count / total for count in picture["tumour"]]}
    caption = f"Each substitution's share in the whole genome. {FLANKS}"
    for site, usual in picture["usual"].items():
        if usual:
            low, _, high = usual["snvs"]
            panels[f"Usual in {site_name(site)} (half have {low:,} to {high:,})"] = usual["shares"]
        else:
            caption += f" The model knows no spectrum of {site_name(site)}."
    return spectrum_drawing("Genome-wide spectrum", caption, panels)


REPORTER = Reporter(_summary, _rows, {"genome_spectrum": Figure(_numbers, _draw)})

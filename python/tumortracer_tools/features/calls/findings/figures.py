"""The tumour's mutation spectrum beside a cancer type's."""

import math
from collections.abc import Mapping

from tumortracer_tools.features.findings.drawing import INK, LEFT, SPAN, THIS_TUMOUR, Drawing, Text
from tumortracer_tools.features.findings.profiles import ClassProfiles
from tumortracer_tools.features.findings.reporter import Leading, Picture
from tumortracer_tools.features.findings.tumour import Measured
from tumortracer_tools.features.names import GENOME_SBS96, SBS6
from tumortracer_tools.genome.substitutions import CONTEXTS, SUBSTITUTIONS
from tumortracer_tools.wording import counted

from .evidence import spectrum
from .signatures import FEWEST_CONTEXTS

# The colours that COSMIC and SigProfiler give to SUBSTITUTIONS.
_COLOURS = ("#03BDEF", "#010101", "#E42926", "#CBCACA", "#A2CF63", "#ECC7C5")
FLANKS = "A letter is the base before it, and its four bars have A, C, G and T after it."


def spectrum_numbers(calls: Measured, profiles: ClassProfiles, leading: Leading) -> Picture | None:
    if profiles.genome_spectra and calls.array(GENOME_SBS96.of(CONTEXTS), 0).any():
        return None  # the whole genome's is drawn
    counts = spectrum(calls)
    names, shares = CONTEXTS, profiles.exomes("calls").typical("sbs96", leading.label)
    if counts.sum() < FEWEST_CONTEXTS or not shares:
        names, counts = SUBSTITUTIONS, calls.array(SBS6.of(SUBSTITUTIONS), 0)
        shares = profiles.series("calls", calls.info.assay, leading.label).typical(
            "sbs6", leading.label
        )
    if not counts.sum():
        return None
    return {"classes": names, "tumour": [round(n) for n in counts.tolist()], "usual": shares}


def draw_spectrum(picture: Picture, usual_title: str) -> Drawing:
    total = sum(picture["tumour"])
    tumour_title = f"{THIS_TUMOUR} ({counted(total, 'substitution')})"
    panels = {tumour_title: [n / total for n in picture["tumour"]]}
    if picture["usual"]:
        panels[usual_title] = picture["usual"]
    caption = f"Each substitution's share. {FLANKS}"
    if len(picture["classes"]) == len(SUBSTITUTIONS):
        caption = "Each substitution's share. Too few have known flanking bases for 96 classes."
    return spectrum_drawing("Mutation spectrum", caption, panels)


def spectrum_drawing(heading: str, caption: str, panels: Mapping[str, list[float]]) -> Drawing:
    """`panels` has the shares of the 6 or the 96 classes, by title."""
    detailed = len(next(iter(panels.values()))) == len(CONTEXTS)
    classes, height = (CONTEXTS, 40) if detailed else (SUBSTITUTIONS, 30)
    drawing = Drawing(heading, caption, 22 + len(panels) * (height + 22) + 16 * detailed)
    step, sixth = SPAN / len(classes), SPAN / len(_COLOURS)
    for at, name in enumerate(SUBSTITUTIONS):
        drawing.texts.append(Text(LEFT + (at + 0.5) * sixth, 10, name, "middle", 11, INK, True))
    tick = 0.05 if detailed else 0.1
    top = math.ceil(max(map(max, panels.values())) / tick - 1e-9) * tick
    floor = 20.0
    for title, shares in panels.items():
        floor += height + 22
        drawing.panel_title(floor - height - 6, title)
        drawing.gridline(floor - height, f"{top:.0%}" if top < 0.99 else "all")
        drawing.gridline(floor, "0")
        for at, share in enumerate(shares):
            colour = _COLOURS[at * len(_COLOURS) // len(classes)]
            width = step * (0.76 if detailed else 0.4)
            x = LEFT + (at + 0.5) * step - width / 2
            drawing.box(colour, x, floor, width, -height * share / top)
    for at, colour in enumerate(_COLOURS):
        drawing.box(colour, LEFT + at * sixth + 1, 14, sixth - 2, 5)
    for at in range(0, len(classes) * detailed, 4):
        drawing.texts.append(Text(LEFT + (at + 2) * step, floor + 13, classes[at][0], "middle"))
    return drawing

"""The tumour's mutation spectrum beside a cancer type's."""

import math

from tumortracer_tools.features.findings.drawing import INK, LEFT, SPAN, THIS_TUMOUR, Drawing, Text
from tumortracer_tools.features.findings.profiles import ClassProfiles
from tumortracer_tools.features.findings.reporter import Picture
from tumortracer_tools.features.findings.tumour import Measured
from tumortracer_tools.features.names import SBS6
from tumortracer_tools.genome.substitutions import CONTEXTS, SUBSTITUTIONS
from tumortracer_tools.wording import counted

from .evidence import spectrum
from .signatures import FEWEST_CONTEXTS

# The colours that COSMIC and SigProfiler give to SUBSTITUTIONS.
_COLOURS = ("#03BDEF", "#010101", "#E42926", "#CBCACA", "#A2CF63", "#ECC7C5")


def spectrum_numbers(calls: Measured, profiles: ClassProfiles, label: str) -> Picture | None:
    counts = spectrum(calls)
    names, shares = CONTEXTS, profiles.exomes("calls").typical("sbs96", label)
    if counts.sum() < FEWEST_CONTEXTS or not shares:
        names, counts = SUBSTITUTIONS, calls.array(SBS6.of(SUBSTITUTIONS), 0)
        shares = profiles.series("calls", calls.info.assay, label).typical("sbs6", label)
    if not counts.sum():
        return None
    return {"classes": names, "tumour": [round(n) for n in counts.tolist()], "usual": shares}


def draw_spectrum(picture: Picture, usual_title: str) -> Drawing:
    total, classes = sum(picture["tumour"]), picture["classes"]
    detailed = len(classes) > len(SUBSTITUTIONS)
    tumour_title = f"{THIS_TUMOUR} ({counted(total, 'substitution')})"
    panels = {tumour_title: [n / total for n in picture["tumour"]]}
    if picture["usual"]:
        panels[usual_title] = picture["usual"]
    height = 40 if detailed else 30
    caption = "Each substitution's share, by the bases on either side."
    if not detailed:
        caption = "Each substitution's share. Too few have known flanking bases for 96 classes."
    full_height = 22 + len(panels) * (height + 22) + 24 * detailed
    drawing = Drawing("Mutation spectrum", caption, full_height)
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
    for at, name in enumerate(classes if detailed else ()):
        x, bases = LEFT + (at + 0.5) * step + 2.5, name[0] + name[2] + name[6]
        drawing.texts.append(Text(x, floor + 4, bases, "end", 7, upright=True))
    return drawing

"""The kinds of evidence by name. features/registry.py says where the code for each one is."""

from typing import Literal, get_args

Kind = Literal["calls", "segments", "expression", "fusions"]


KINDS: tuple[Kind, ...] = get_args(Kind)

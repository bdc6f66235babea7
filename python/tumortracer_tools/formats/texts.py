"""A column of text whose cells mostly repeat, so that each text need be worked on only once.

`pandas.Categorical` does this job too, but at a cost for each step that outweighs the rest of
reading a tumour's file.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, DTypeLike, NDArray

from tumortracer_tools.arrays import Array, Mask


@dataclass(frozen=True, eq=False)
class Texts:
    """`codes` has each row's index in `texts`, where a text may stand twice or go unused."""

    codes: NDArray[np.int32]
    texts: NDArray[np.object_]

    @classmethod
    def of(cls, cells: ArrayLike) -> "Texts":
        codes, texts = pd.factorize(np.asarray(cells, object))
        return cls(codes.astype(np.int32), texts)

    @classmethod
    def repeated(cls, text: str, rows: int) -> "Texts":
        return cls(np.zeros(rows, np.int32), np.array([text], object))

    @classmethod
    def stacked(cls, parts: Sequence["Texts"]) -> "Texts":
        firsts = accumulate((len(part.texts) for part in parts), initial=0)
        codes = [part.codes + first for part, first in zip(parts, firsts, strict=False)]
        return cls(np.concatenate(codes), np.concatenate([part.texts for part in parts]))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Array) -> "Texts":
        codes = self.codes[rows]
        if len(codes) < len(self.texts):  # most texts would go unused
            return Texts(np.arange(len(codes), dtype=np.int32), self.texts[codes])
        return Texts(codes, self.texts)

    def map(self, convert: Callable[[str], Any], dtype: DTypeLike = bool) -> Array:
        """Each row's text, converted."""
        return np.fromiter(map(convert, self.texts.tolist()), dtype).take(self.codes)

    def equals(self, text: str) -> Mask:
        return self.map(text.__eq__)

    def reworded(self, convert: Callable[[str], str]) -> "Texts":
        return Texts(self.codes, np.array(list(map(convert, self.texts.tolist())), object))

    def where(self, is_kept: Mask, other: "Texts") -> "Texts":
        """These texts in the kept rows, and the other's elsewhere."""
        codes = np.where(is_kept, self.codes, other.codes + len(self.texts))
        return Texts(codes, np.concatenate([self.texts, other.texts]))

    def merged(self) -> "Texts":
        """The same column, where equal texts have one code."""
        distinct = Texts.of(self.texts)
        return Texts(distinct.codes.take(self.codes), distinct.texts)

    def distinct(self) -> list[str]:
        """The texts in use, in order of first appearance."""
        return list(dict.fromkeys(self.texts[pd.unique(self.codes)].tolist()))

    def cells(self) -> NDArray[np.object_]:
        return self.texts.take(self.codes)

    def categorical(self) -> pd.Categorical:
        merged = self.merged()
        return pd.Categorical.from_codes(merged.codes, pd.Index(merged.texts, dtype="str"))

"""A column of text whose cells mostly repeat, so that each text need be worked on only once.

`pandas.Categorical` does this job too, but at a cost for each step that outweighs the rest of
reading a tumour's file, and it must hash a cohort's millions of distinct flanking sequences.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, count
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, DTypeLike, NDArray

Mask = NDArray[np.bool_]
_GLANCE = 1000  # cells


@dataclass(frozen=True, eq=False)
class Texts:
    """`codes` has each row's place in `texts`, where a text may stand twice or go unused."""

    codes: NDArray[np.int32]
    texts: NDArray[np.object_]

    @classmethod
    def of(cls, cells: ArrayLike) -> "Texts":
        texts = np.asarray(cells, object)
        first = texts[:_GLANCE].tolist()
        distinct = dict(zip(dict.fromkeys(first), count(), strict=False))
        if len(distinct) > _GLANCE / 2:  # too varied to repay a search for repeats
            return cls(np.arange(len(texts), dtype=np.int32), texts)
        if len(first) == len(texts):
            own = np.fromiter(map(distinct.__getitem__, first), np.int32)
            return cls(own, np.array(list(distinct), object))
        # pandas' parser makes one object of equal cells, and addresses are quick to compare.
        codes, addresses = pd.factorize(np.frombuffer(texts.tobytes(), np.intp))
        rows = np.empty(len(addresses), np.intp)
        rows[codes] = np.arange(len(codes))
        return cls(codes.astype(np.int32), texts[rows]).merged()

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

    def __getitem__(self, rows: NDArray[Any]) -> "Texts":
        codes = self.codes[rows]
        if len(codes) < len(self.texts):  # most texts would go unused
            return Texts(np.arange(len(codes), dtype=np.int32), self.texts[codes])
        return Texts(codes, self.texts)

    def map(self, convert: Callable[[str], Any], dtype: DTypeLike = bool) -> NDArray[Any]:
        """Each row's text, converted."""
        return np.fromiter(map(convert, self.texts.tolist()), dtype).take(self.codes)

    def equals(self, text: str) -> Mask:
        return self.map(text.__eq__)

    def reworded(self, convert: Callable[[str], str]) -> "Texts":
        return Texts(self.codes, np.array(list(map(convert, self.texts.tolist())), object))

    def where(self, is_kept: Mask, other: "Texts") -> "Texts":
        """These texts in the kept rows, and the other's elsewhere."""
        if is_kept.all():
            return self
        codes = np.where(is_kept, self.codes, other.codes + len(self.texts))
        return Texts(codes, np.concatenate([self.texts, other.texts]))

    def merged(self) -> "Texts":
        """The same column, where equal texts have one code."""
        if len(set(self.texts.tolist())) == len(self.texts):
            return self
        codes, texts = pd.factorize(self.texts)
        return Texts(codes.astype(np.int32).take(self.codes), texts)

    def joined(self) -> str:
        """All of `texts` as one, to search them at once."""
        return "".join(self.texts.tolist())

    def distinct(self) -> list[str]:
        """The texts in use, in order of first appearance."""
        is_new = np.ones(len(self), bool)
        is_new[1:] = self.codes[1:] != self.codes[:-1]  # a sample's rows mostly stand together
        return list(dict.fromkeys(self.texts[self.codes[is_new]].tolist()))

    def cells(self) -> NDArray[np.object_]:
        return self.texts.take(self.codes)

    def categorical(self) -> pd.Categorical:
        own = self.merged()
        categories = pd.Index(own.texts, dtype="str")
        return pd.Categorical.from_codes(own.codes, categories, validate=False)

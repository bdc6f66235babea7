"""Why each record was left out, so that read equals kept plus dropped."""

import numpy as np
import pandas as pd

from tumortracer_tools.arrays import Ints, Mask
from tumortracer_tools.features.calls.readers.records import Calls
from tumortracer_tools.formats.vcf.verdicts import COMMON


class Ledger:
    """A record keeps the first reason that it is given."""

    def __init__(self, calls: Calls) -> None:
        # A source may call a somatic hotspot common, so that is settled later.
        self._reasons = ["", *sorted(set(calls.dropped.texts) - {"", COMMON})]
        numbers = {reason: number for number, reason in enumerate(self._reasons)}
        self._codes = calls.dropped.map(lambda reason: numbers.get(reason, 0), np.int8)

    @property
    def kept(self) -> Mask:
        return np.asarray(self._codes == 0)

    def drop(self, records: Mask, reason: str) -> None:
        if reason not in self._reasons:
            self._reasons.append(reason)
        self._codes[records & self.kept] = self._reasons.index(reason)

    def keep_only(self, rows: pd.DataFrame, wanted: Mask, reason: str) -> pd.DataFrame:
        """The wanted rows; a record is dropped when none of its rows is among them."""
        if wanted.all():
            return rows
        rows = rows[wanted].reset_index(drop=True)
        self.drop_all_but(rows["record"].to_numpy(), reason)
        return rows

    def drop_all_but(self, records: Ints, reason: str) -> None:
        lost = np.ones(len(self._codes), bool)
        lost[records] = False
        self.drop(lost, reason)

    def counts(self, sample: Ints, samples: int) -> dict[str, list[int]]:
        """The records of each sample by reason; the reason of those kept is empty."""
        shape = (len(self._reasons), samples)
        flat = self._codes.astype(np.int64) * samples + sample
        counts = np.bincount(flat, minlength=shape[0] * shape[1]).reshape(shape)
        return dict(zip(self._reasons, counts.tolist(), strict=True))

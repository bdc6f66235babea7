"""What is usual in a cancer type, as a page shows it. A weight is the ratio of two of these."""

import math
from functools import lru_cache
from typing import NamedTuple

from .profiles import FEWEST_PATIENTS, Frequency


class Usual(NamedTuple):
    """A value as it is shown, and the range that it stands for: wider only for a bound."""

    text: str = "not known"
    low: float = 0
    high: float = math.inf


def _two_digits(value: float) -> float:
    return float(f"{value:.2g}")


@lru_cache(maxsize=10_000)  # a cohort's reports show the same few again and again
def share_with(frequency: Frequency) -> Usual:
    if frequency.carriers is not None:
        share = _two_digits(frequency.share)
        return Usual("over 99%", 0.99, 1) if share == 1 else Usual(_percent(share), share, share)
    if frequency.patients <= FEWEST_PATIENTS:
        return Usual()
    most = math.ceil(100 * FEWEST_PATIENTS / frequency.patients) / 100
    return Usual(f"under {_percent(most)}", 0, most)


@lru_cache(maxsize=10_000)
def share_without(frequency: Frequency) -> Usual:
    carrying = share_with(frequency)
    if carrying == Usual():
        return carrying
    low, high = round(1 - carrying.high, 2), round(1 - carrying.low, 2)
    if high == 1:
        return Usual(f"over {_percent(min(low, 0.99))}", min(low, 0.99), 1)
    return Usual(f"{'under ' * (low < high)}{_percent(high)}", low, high)


def _percent(share: float) -> str:
    return f"{100 * share:.2g}%"


def expression_level(level: float | None) -> Usual:
    """From log2(TPM + 1)."""
    if level is None:
        return Usual()
    tpm = _two_digits(2**level - 1)
    return Usual("under 1 TPM", 0, 1) if tpm < 1 else Usual(f"{tpm:,g} TPM", tpm, tpm)


def log_ratio(first: Usual, second: Usual) -> float:
    """The log ratio nearest to zero that the two ranges allow; zero where they overlap."""
    if first.low > second.high:
        return math.log(first.low / second.high)
    return math.log(first.high / second.low) if first.high < second.low else 0

"""How one case differs between two runs, and whether that is more than noise."""

import math
from collections.abc import Iterable
from statistics import fmean, geometric_mean
from typing import NamedTuple

from .ranking import TIE_MARGIN
from .results import Measured

# As in `scanbench compare`: where its memory lies moves a short case by this much from one process to the next.
NOISE_FLOOR_NS = 300

# Student's t for a 95% interval, from one degree of freedom up. Beyond these, 1.96 + 2.6 / degrees is within 1%.
STUDENT_T = (12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36)


class Change(NamedTuple):
    base: Measured
    new: Measured

    @property
    def speed(self) -> float:
        return typical_ns(self.base) / typical_ns(self.new)

    @property
    def in_time(self) -> float:
        return 1 / self.speed - 1

    @property
    def interval(self) -> tuple[float, float]:
        """The least and the greatest change in time that the two sides' intervals allow."""
        (base_low, base_high), (new_low, new_high) = map(_interval_ns, self)
        return new_low / base_high - 1, new_high / base_low - 1

    def direction(self, threshold: float) -> str:
        """ "slower" or "faster" if the whole interval lies beyond the threshold, and otherwise empty."""
        margin = max(threshold, NOISE_FLOOR_NS / typical_ns(self.base))
        low, high = self.interval
        return "slower" if low > margin else "faster" if high < -margin else ""

    @property
    def is_level(self) -> bool:
        """A tie, as between kernels; and two runs are two processes, so the noise floor counts as well."""
        low, high = self.interval
        return low <= 0 <= high or abs(self.in_time) <= max(TIE_MARGIN, NOISE_FLOOR_NS / typical_ns(self.base))


def mean_speed(changes: Iterable[Change]) -> float:
    return geometric_mean(change.speed for change in changes)


def typical_ns(row: Measured) -> float:
    """Where several processes timed the case, each counts once, however many samples it gave."""
    return geometric_mean(row.process_ns) if row.process_ns else row.real_time


def _interval_ns(row: Measured) -> tuple[float, float]:
    """Samples of one process agree far better than processes do, so the processes' spread counts where it is known."""
    degrees = len(row.process_ns) - 1
    if degrees < 1:
        return row.interval_ns[0] or row.real_time, row.interval_ns[1] or row.real_time
    logs = [math.log(ns) for ns in row.process_ns]
    mean = fmean(logs)
    t = STUDENT_T[degrees - 1] if degrees <= len(STUDENT_T) else 1.96 + 2.6 / degrees
    reach = min(t * math.sqrt(fmean((value - mean) ** 2 for value in logs) / degrees), 50)
    return math.exp(mean - reach), math.exp(mean + reach)

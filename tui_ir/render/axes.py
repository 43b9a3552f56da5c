"""An axis, its round ticks, and how it is laid on a terminal's cells."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import ceil, floor, log10

import numpy as np

from tui_ir.engine.arrays import Array
from tui_ir.render.numbers import exact

_MOST_TICKS = 11
# Finer ticks are preferred until they would leave more than this share of the room unused.
_MOST_WASTE = 0.2
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Axis:
    """One direction of a chart: what it measures, and from where to where."""

    label: str
    low: float = 0.0
    high: float = 1.0
    whole: bool = False
    """Whether it counts something, so that no tick falls between two numbers."""

    @property
    def extent(self) -> float:
        return float(self.high - self.low) or 1.0

    def tickings(self) -> Iterator[list[float]]:
        """Each way to put two or more round ticks along it, the finest first."""
        power = floor(log10(self.extent))
        for exponent, digit in product((power - 1, power), (1, 2, 2.5, 5)):
            step = digit * 10.0**exponent
            first = ceil(self.low / step - _ROUNDING)
            last = floor((self.low + self.extent) / step + _ROUNDING)
            if 0 < last - first < _MOST_TICKS and not (self.whole and step % 1):
                yield [float(f"{n * step:.12g}") for n in range(first, last + 1)]

    @property
    def ends(self) -> list[float]:
        """The axis's two ends, which serve as ticks when no round ones fit."""
        return [float(self.low), self.low + self.extent]


@dataclass(frozen=True)
class Scale:
    """An axis on cells. Each tick is in the middle of a cell, so all are equally far apart."""

    axis: Axis
    ticks: list[float]
    pitch: int
    """The cells from one tick to the next."""

    @classmethod
    def fitted(cls, axis: Axis, room: int, upright: bool) -> "Scale":
        def on(ticks: list[float]) -> "Scale":
            share = (ticks[1] - ticks[0]) / axis.extent
            return cls(axis, ticks, floor((room - 1) * share + _ROUNDING))

        legible = [
            scale
            for scale in map(on, axis.tickings())
            if scale.pitch >= (2 if upright else scale.label_width + 2) and scale.cells <= room
        ]
        roomy = [scale for scale in legible if scale.cells >= room * (1 - _MOST_WASTE)]
        return roomy[0] if roomy else max(legible, key=lambda s: s.cells, default=on(axis.ends))

    @property
    def label_width(self) -> int:
        return max(len(exact(tick)) for tick in self.ticks)

    @property
    def cells(self) -> int:
        return self.cell(self.axis.ends[1]) + 1

    def _offset(self, values: Array | float) -> Array:
        """How far the values lie from the middle of the first cell, in cells."""
        first, per_unit = self.ticks[0], self.pitch / (self.ticks[1] - self.ticks[0])
        before = floor((first - self.axis.low) * per_unit + 0.5)
        low, high = self.axis.ends
        return (np.clip(values, low, high) - first) * per_unit + before

    def cell(self, value: float) -> int:
        return max(floor(self._offset(value) + 0.5), 0)

    def dots(self, values: Array, per_cell: int) -> Array:
        return np.clip((self._offset(values) + 0.5) * per_cell - 0.5, 0, self.cells * per_cell - 1)

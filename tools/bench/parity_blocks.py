"""A parity case's block means: how they are compared, and the file that keeps Tungsten's."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from parity_assets import ROOT

Pixels = NDArray[np.float64]

COLUMNS, ROWS = 4, 3
MEAN_TOLERANCE, BLOCK_TOLERANCE = 0.005, 0.015
RECORD = ROOT / "tests/parity/tungsten.txt"


def block_means(picture: Pixels) -> Pixels:
    means: Pixels = picture.reshape(ROWS, len(picture) // ROWS, COLUMNS, -1, 3).mean((1, 3))
    return means


@dataclass
class Difference:
    mean: float
    worst_block: float

    @property
    def in_tolerances(self) -> float:
        """Under 1 if the two agree."""
        return max(abs(self.mean) / MEAN_TOLERANCE, self.worst_block / BLOCK_TOLERANCE)


def difference(ours: Pixels, theirs: Pixels) -> Difference:
    # Dark blocks are noisier for their brightness.
    errors = np.abs(ours - theirs) / (theirs + 0.3 * theirs.mean())
    return Difference(float(ours.mean() / theirs.mean() - 1), float(errors.max()))


def read_record() -> dict[str, Pixels]:
    _heading, *paragraphs = RECORD.read_text().split("\n\n")
    entries = (paragraph.split("\n", 1) for paragraph in paragraphs)
    return {name: np.array(rows.split(), float).reshape(ROWS, COLUMNS, 3) for name, rows in entries}


def write_record(heading: str, means: dict[str, Pixels]) -> None:
    def line(row: Pixels) -> str:
        return "   ".join(" ".join(f"{value:.4g}" for value in block) for block in row)

    paragraphs = ["\n".join([name, *map(line, blocks)]) for name, blocks in means.items()]
    RECORD.write_text("\n\n".join([heading, *paragraphs]) + "\n")

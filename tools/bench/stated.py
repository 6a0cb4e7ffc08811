"""How true the figures are that references and studies state.

PYTHONPATH=build/python python tools/bench/stated.py SCENES
"""

import argparse
import csv
import logging
import os
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import delray
import numpy as np
from common import ROOT, print_table
from peers import Array

GLASS = ROOT / "tests" / "pipeline" / "files" / "glass-ball.json"
CASES: dict[str, dict[str, Any]] = {
    "A glass ball under a small lamp": {"scene": GLASS},
    "The ball in rough metal": {"scene": GLASS, "set": {"primitives.ball.bsdf": "gold"}},
    "The glass ball, with the lamp out of view": {"scene": GLASS, "crop": (0, 4, 12, 8)},
    "`box.json`": {"scene": ROOT / "scenes" / "box.json", "resolution": (16, 16)},
    "`still-life.json`": {"scene": ROOT / "scenes" / "still-life.json", "resolution": (16, 9)},
}
COUNTS = (128, 512, 2048)
TARGET = 1e-2
BIAS_METHODS = ("path", "l2", "gaussian:1")


class Truth:
    """Two independent path-traced images, whose noise cancels in (x - r1)(x - r2)."""

    def __init__(self, case: dict[str, Any]) -> None:
        self.first, self.second = (
            delray.reference(**case, spp=2**17, seed=seed, integrator="path", quiet=True).image
            for seed in (10**6, 10**6 + 1)
        )

    def relmse(self, image: Array) -> float:
        level = (self.first + self.second) / 2
        return float(np.mean((image - self.first) * (image - self.second) / (level**2 + 0.01)))


def stated_over_true(case: dict[str, Any], truth: Truth, spp: int, seeds: range) -> float:
    frames = [delray.reference(**case, spp=spp, seed=seed, quiet=True) for seed in seeds]
    return sum(f.relmse or 0 for f in frames) / sum(truth.relmse(f.image) for f in frames)


def report_references() -> None:
    groups = [range(first, first + 10) for first in (0, 10, 20)]
    rows = []
    for name, case in CASES.items():
        truth = Truth(case)
        cells = []
        for spp in COUNTS:
            ratios = [stated_over_true(case, truth, spp, seeds) for seeds in groups]
            cells.append(f"{min(ratios):.2f} to {max(ratios):.2f}")
        frames = [
            delray.reference(**case, target_error=TARGET, seed=seed, quiet=True)
            for seed in range(20)
        ]
        errors = [truth.relmse(frame.image) / TARGET for frame in frames]
        rows.append([name, *cells, sum(error <= 2 for error in errors), f"{max(errors):.2f}x"])
    header = ["Scene", *(f"{spp} spp" for spp in COUNTS), "Of 20 targets, met within 2x", "Worst"]
    print_table("Stated over true relMSE, in three groups of ten seeds", header, rows)


def report_bias(scene: Path, studies: int) -> None:
    os.environ["PATH"] = ""  # without gnuplot, whose figures would take most of the time
    at_any: Counter[str] = Counter()
    at_both: Counter[str] = Counter()
    for study in range(studies):
        with tempfile.TemporaryDirectory() as folder:
            # A reference of its own, so that no one reference's luck decides them all.
            reference = Path(folder) / "reference.exr"
            view: dict[str, Any] = {"resolution": (64, 64), "quiet": True}
            delray.reference(scene, spp=128, seed=study, output=reference, **view)
            delray.study(
                scene, methods=BIAS_METHODS, spp=[4, 8], seed=4 * study, output=folder, **view
            )
            with (Path(folder) / "summary.csv").open() as file:
                points = list(csv.DictReader(file))
        found = Counter(point["method"] for point in points if point["bias_found"] == "yes")
        at_any.update(found.keys())
        at_both.update(method for method, count in found.items() if count == 2)
    rows = [[f"`{method}`", at_any[method], at_both[method]] for method in BIAS_METHODS]
    title = f"Of {studies} studies with four seeds, those that find a bias at 4 or 8 spp"
    print_table(title, ["Method", "At either count", "At both"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds cornell-box/scene.json")
    parser.add_argument("--studies", type=int, default=200)
    arguments = parser.parse_args()
    logging.getLogger("delray").setLevel(logging.ERROR)
    report_references()
    report_bias(arguments.folder / "cornell-box" / "scene.json", arguments.studies)


if __name__ == "__main__":
    main()

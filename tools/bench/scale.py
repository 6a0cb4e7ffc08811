"""Renders large scenes at full size and at a tenth of it, and compares time and memory.

Needs NumPy and OpenEXR. Exits with 1 if either grows faster than the scene does.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from common import ROOT, print_table

RENDER = ["--resolution", "320x180", "--spp", "4", "--reconstruct", "l2", "--quiet"]


def write_terrain(path: Path, triangles: int) -> None:
    side = round(math.sqrt(triangles / 2))
    x = np.linspace(-1, 1, side + 1)
    with path.open("w") as file:
        file.write("s 1\n")
        for z in x:
            y = 0.1 * np.sin(7 * x) * np.cos(5 * z) + 0.01 * np.sin(90 * (x + z * z))
            row = np.column_stack([x, y, np.full_like(x, z)])
            file.write("v %.6f %.6f %.6f\n" * len(row) % tuple(row.ravel().tolist()))
        corners = np.arange(1, side + 1)[:, None] + [0, side + 1, side + 2, 0, side + 2, 1]
        for line in range(side):
            indices = (corners + line * (side + 1)).ravel().tolist()
            file.write("f %d %d %d\n" * (2 * side) % tuple(indices))


def write_field(path: Path, count: int, item: dict[str, Any], scale: float) -> None:
    """Copies of a primitive, scattered over a floor."""
    places = np.random.default_rng(1).uniform([-10, 0.3, -10], [10, 1, 10], (count, 3))
    primitives: list[dict[str, Any]] = [{"type": "quad", "transform": {"scale": 20}}]
    primitives += [{**item, "transform": {"position": p, "scale": scale}} for p in places.tolist()]
    view = {"position": [0, 8, 14], "look_at": [0, 0, 0], "up": [0, 1, 0]}
    scene = {"camera": {"transform": view}, "integrator": {"max_bounces": 8}}
    path.write_text(json.dumps({**scene, "primitives": primitives}))


def triangles(folder: Path, count: int) -> Path:
    write_terrain(folder / "terrain.obj", count)
    return folder / "terrain.obj"


def lights(folder: Path, count: int) -> Path:
    write_field(folder / "lights.json", count, {"type": "sphere", "power": 500 / count}, 0.02)
    return folder / "lights.json"


def uses(folder: Path, count: int) -> Path:
    write_terrain(folder / "tile.obj", 100_000)
    write_field(folder / "uses.json", count, {"type": "mesh", "file": "tile.obj"}, 0.1)
    return folder / "uses.json"


CASES: dict[str, tuple[Callable[[Path, int], Path], int]] = {
    "triangles": (triangles, 10_000_000),
    "lights": (lights, 10_000),
    "uses": (uses, 10_000),
}


def measure(delray: Path, scene: Path) -> list[float]:
    """Seconds to load, seconds to render, and megabytes."""
    stats = scene.with_name("stats.json")
    outputs = ["-o", str(scene.with_name("image.png")), "--stats", str(stats)]
    subprocess.run([delray, "render", scene, *RENDER, *outputs], check=True, capture_output=True)
    figures = json.loads(stats.read_text())
    seconds = figures["seconds"]
    return [seconds["load"], seconds["render"], figures["peak_memory_bytes"] / 1e6]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--delray", type=Path, default=ROOT / "build/delray")
    parser.add_argument("--runs", type=int, default=2, help="the best of this many counts")
    parser.add_argument("--only", choices=CASES)
    options = parser.parse_args()

    linear = True
    for name, (make, full) in CASES.items():
        if options.only not in (None, name):
            continue
        rows, totals = [], []
        for count in full // 10, full:
            with tempfile.TemporaryDirectory() as folder:
                scene = make(Path(folder), count)
                runs = [measure(options.delray, scene) for _ in range(options.runs)]
            load, render, memory = np.min(runs, axis=0)
            rows.append([f"{count:,}", f"{load:.3f}", f"{render:.3f}", f"{memory:.0f}"])
            totals.append(np.array([load + render, memory]))
        time_ratio, memory_ratio = totals[1] / totals[0]
        title = f"Ten times the {name}: {time_ratio:.1f}x the time, {memory_ratio:.1f}x the memory"
        print_table(title, [name.capitalize(), "Load, s", "Render, s", "Peak, MB"], rows)
        linear &= max(time_ratio, memory_ratio) <= 10
    return int(not linear)


if __name__ == "__main__":
    sys.exit(main())

"""Times small views of a loaded scene against their tracing and reconstruction."""

import time
from pathlib import Path

import delray
import numpy as np
from common import INTERIORS, print_table, scene_parser

VIEWS, RUNS = 12, 3


def time_views(scene: delray.Scene) -> tuple[float, float]:
    """The seconds of a turn round the middle of what the camera sees, and those of its work."""
    transform = scene.camera["transform"]
    first = np.array(transform["position"])
    target = (first + scene.intersect(first, transform["look_at"] - first).position) / 2
    x, y, z = (first - target) / 2
    start, work = time.perf_counter(), 0.0
    for angle in np.linspace(0, 2 * np.pi, VIEWS, endpoint=False):
        c, s = np.cos(angle), np.sin(angle)
        eye = target + np.array([c * x + s * z, y, c * z - s * x])
        place = {"position": eye, "look_at": target, "up": [0, 1, 0]}
        frame = delray.render(scene, resolution=(64, 48), spp=8, set={"camera.transform": place})
        work += frame.seconds["render"] + frame.seconds["reconstruct"]
    return time.perf_counter() - start, work


def row(path: Path) -> list[str]:
    start = time.perf_counter()
    scene = delray.load(path)
    loading = time.perf_counter() - start
    whole, work = min(time_views(scene) for _ in range(RUNS))
    return [path.parent.name, f"{loading:.2f}", f"{whole:.2f}", f"{whole / work:.2f}x"]


def main() -> None:
    arguments = scene_parser(__doc__, INTERIORS).parse_args()
    print_table(
        f"{VIEWS} views of 64x48 at 8 spp, the best of {RUNS} runs",
        ["Scene", "Load, s", "Views, s", "Of their tracing and reconstruction"],
        (row(arguments.folder / name / "scene.json") for name in arguments.scenes),
    )


if __name__ == "__main__":
    main()

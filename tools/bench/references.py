"""How much sooner `delray reference` reaches an error than path tracing and Tungsten do.

    PYTHONPATH=build/python python tools/bench/references.py SCENE.json...

All three are unbiased, so half the squared difference of two seeds is the error of one, and the
time to reach a given error is in proportion to error x seconds.
"""

import argparse
import json
import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

import delray
import numpy as np
from peers import Array, Render, Tungsten, View


def middle_of(scene: Path, width: int, height: int) -> View:
    """The middle of the picture, with pixels of the usual size: gradients depend on that."""
    camera = json.loads(scene.read_text())["camera"]
    tangent = math.tan(math.radians(camera["fov"] / 2)) * width / camera["resolution"][0]
    return View(scene, width, height, 2 * math.degrees(math.atan(tangent)))


def ours(view: View, make: Callable[..., delray.Frame], spp: int, seed: int) -> Render:
    frame = make(
        view.scene,
        resolution=(view.width, view.height),
        set={"camera.fov": view.fov},
        integrator="gradient" if make is delray.reference else "path",
        spp=spp,
        seed=seed,
        quiet=True,
    )
    return Render(frame.image, frame.seconds["render"] + frame.seconds["reconstruct"])


def costs(first: Render, second: Render, level: Array) -> tuple[float, float]:
    """relMSE x seconds, of all pixels and without the worst 0.1%."""
    errors = np.sort(((first.color - second.color) ** 2 / 2 / (level**2 + 0.01)).mean(2), None)
    seconds = (first.seconds + second.seconds) / 2
    return errors.mean() * seconds, errors[: int(0.999 * errors.size)].mean() * seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="+", type=Path)
    parser.add_argument("--size", default="640x360", help="of the middle part that is rendered")
    parser.add_argument("--spp", type=int, default=256, help="the reference's; the others get half")
    arguments = parser.parse_args()
    width, height = map(int, arguments.size.split("x"))
    print("| Scene | Against | Sooner | Without the worst 0.1% of pixels |\n|---|---|---|---|")
    for scene in arguments.scenes:
        view = middle_of(scene, width, height)
        first, second = (ours(view, delray.reference, arguments.spp, seed) for seed in (1, 2))
        level = (first.color + second.color) / 2
        own = costs(first, second, level)
        rivals: dict[str, Callable[[int, int], Render] | None] = {
            "path tracing": partial(ours, view, delray.render),
            "Tungsten": Tungsten(view).render if Tungsten.available(scene) else None,
        }
        for name, rival in rivals.items():
            cells = "skipped | "
            if rival:
                other = costs(rival(arguments.spp // 2, 1), rival(arguments.spp // 2, 2), level)
                cells = f"{other[0] / own[0]:.1f}x | {other[1] / own[1]:.1f}x"
            print(f"| {scene.parent.name} | {name} | {cells} |", flush=True)


if __name__ == "__main__":
    main()

"""The Python package beside the command line, and delray.blur beside OpenCV.

python tools/bench/python_cost.py     # needs a build with -DDELRAY_PYTHON=ON, and its Python
"""

import argparse
import importlib.util
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from blurs import KINDS, RADII, SIZES, best_of_each, opencv_blur, random_image, spec_of
from common import ROOT, print_table


def compare(name: str, words: list[str], work: Callable[[], object], repeats: int) -> list[str]:
    command, python = best_of_each([partial(subprocess.check_call, words), work], repeats, 60)
    return [name, f"{command:.3f}", f"{python:.3f}", f"{python / command:.2f}"]


def compare_commands(program: str, scene: str, spp: int, repeats: int) -> None:
    import delray

    with tempfile.TemporaryDirectory() as folder:
        frame, image = f"{folder}/frame.exr", f"{folder}/image.pfm"
        rendering = compare(
            "render",
            [program, "render", scene, "--spp", str(spp), "-o", frame, "--quiet"],
            lambda: delray.render(scene, spp=spp, output=frame, quiet=True),
            repeats,
        )
        reconstructing = compare(
            "reconstruct",
            [program, "reconstruct", frame, "-o", image, "--quiet"],
            lambda: delray.write_image(image, delray.reconstruct(frame)),
            repeats,
        )
    title = f"{Path(scene).name} at {spp} spp, file to file"
    print_table(title, ["Work", "Command line s", "Python s", "Ratio"], [rendering, reconstructing])


def compare_blurs(size: str, repeats: int) -> None:
    import delray

    image = random_image(size)
    out, threads = image.copy(), len(os.sched_getaffinity(0))

    def cell(kind: str, radius: int) -> str:
        work: list[Callable[[], object]] = [
            partial(delray.blur, image, spec_of(kind, radius), out=out),
            partial(opencv_blur, kind, radius, image, out, threads),
            partial(np.copyto, out, image),
        ]
        ours, theirs, copy = (best_of_each([job], repeats)[0] for job in work)
        return f"{theirs / ours:.1f}x ({ours / copy:.1f})"

    print_table(
        f"delray.blur on {size} float32 RGB: speed-up over OpenCV (and copies)",
        ["Radius", *RADII],
        ([kind, *(cell(kind, radius) for radius in RADII)] for kind in KINDS),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", nargs="?", default=str(ROOT / "scenes" / "still-life.json"))
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--spp", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--sizes", nargs="*", default=SIZES, help="of the blurred arrays")
    parser.add_argument("--no-scene", action="store_true", help="time only the blurs")
    arguments = parser.parse_args()
    sys.path.insert(0, str(arguments.build / "python"))
    if not importlib.util.find_spec("delray"):
        print("The Python package: skipped")
        return
    if not arguments.no_scene:
        program = str(arguments.build / "delray")
        compare_commands(program, arguments.scene, arguments.spp, arguments.repeats)
    if not importlib.util.find_spec("cv2"):
        print("\nOpenCV: skipped")
        return
    for size in arguments.sizes:
        compare_blurs(size, 4 * arguments.repeats)


if __name__ == "__main__":
    main()

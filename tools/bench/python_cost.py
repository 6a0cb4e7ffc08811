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

ROOT = Path(__file__).parents[2]


def compare(name: str, words: list[str], work: Callable[[], object], repeats: int) -> None:
    command, python = best_of_each([partial(subprocess.check_call, words), work], repeats, 60)
    print(f"| {name} | {command:.3f} | {python:.3f} | {python / command:.2f} |", flush=True)


def compare_commands(program: str, scene: str, spp: int, repeats: int) -> None:
    import delray

    print(f"{Path(scene).name} at {spp} spp, file to file\n")
    print("| Work | Command line s | Python s | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        frame, image = f"{folder}/frame.exr", f"{folder}/image.pfm"
        compare(
            "render",
            [program, "render", scene, "--spp", str(spp), "-o", frame, "--quiet"],
            lambda: delray.render(scene, spp=spp, output=frame, quiet=True),
            repeats,
        )
        compare(
            "reconstruct",
            [program, "reconstruct", frame, "-o", image, "--quiet"],
            lambda: delray.write_image(image, delray.reconstruct(frame)),
            repeats,
        )


def compare_blurs(size: str, repeats: int) -> None:
    import delray

    image = random_image(size)
    out, threads = image.copy(), len(os.sched_getaffinity(0))
    print(f"\ndelray.blur on {size} float32 RGB: speed-up over OpenCV (and copies)\n")
    print(f"| Radius | {' | '.join(map(str, RADII))} |\n|{'---|' * (1 + len(RADII))}")
    for kind in KINDS:
        cells = []
        for radius in RADII:
            work: list[Callable[[], object]] = [
                partial(delray.blur, image, spec_of(kind, radius), out=out),
                partial(opencv_blur, kind, radius, image, out, threads),
                partial(np.copyto, out, image),
            ]
            ours, theirs, copy = (best_of_each([job], repeats)[0] for job in work)
            cells.append(f"{theirs / ours:.1f}x ({ours / copy:.1f})")
        print(f"| {kind} | {' | '.join(cells)} |", flush=True)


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

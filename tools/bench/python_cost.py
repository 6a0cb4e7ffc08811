"""The Python package beside the command line, and delray.blur beside OpenCV.

PATH=build:$PATH PYTHONPATH=build/python python tools/bench/python_cost.py SCENE.json
"""

import argparse
import importlib.util
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial

import delray
import numpy as np
from blurs import KINDS, best_seconds, opencv_blur


def compare(name: str, words: list[str], work: Callable[[], object], repeats: int) -> None:
    best = [float("inf")] * 2
    command: Callable[[], object] = partial(subprocess.check_call, [*words, "--quiet"])
    for _ in range(repeats):
        for i, each in enumerate((command, work)):
            start = time.perf_counter()
            each()
            best[i] = min(best[i], time.perf_counter() - start)
    print(f"| {name} | {best[0]:.2f} | {best[1]:.2f} | {best[1] / best[0]:.2f} |", flush=True)


def compare_commands(scene: str, spp: int, repeats: int) -> None:
    print("| Work | Command line s | Python s | Ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        frame, image = f"{folder}/frame.exr", f"{folder}/image.pfm"
        compare(
            "render",
            ["delray", "render", scene, "--spp", str(spp), "-o", frame],
            lambda: delray.render(scene, spp=spp, output=frame, quiet=True),
            repeats,
        )
        compare(
            "reconstruct",
            ["delray", "reconstruct", frame, "-o", image],
            lambda: delray.write_image(image, delray.reconstruct(frame)),
            repeats,
        )


def compare_blurs(repeats: int) -> None:
    if not importlib.util.find_spec("cv2"):
        print("\nOpenCV: skipped")
        return
    image = np.random.default_rng(1).random((1080, 1920, 3), dtype=np.float32)
    out, threads, radii = image.copy(), len(os.sched_getaffinity(0)), (1, 5, 20, 100)
    print(f"\n| Speed-up at radius | {' | '.join(map(str, radii))} |\n|---|---|---|---|---|")
    for kind in KINDS:
        cells = []
        for radius in radii:
            spec = f"{kind}:{radius / 3 if kind == 'gaussian' else radius}"
            ours = best_seconds(partial(delray.blur, image, spec, out=out), repeats)
            theirs = best_seconds(partial(opencv_blur, kind, radius, image, out, threads), repeats)
            cells.append(f"{theirs / ours:.1f}x")
        print(f"| {kind} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene")
    parser.add_argument("--spp", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    compare_commands(arguments.scene, arguments.spp, arguments.repeats)
    compare_blurs(8 * arguments.repeats)


if __name__ == "__main__":
    main()

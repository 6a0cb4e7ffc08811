"""Time delray's blurs beside OpenCV's, and `delray blur` beside oiiotool.

cmake --build build --target delray time_blur
python tools/bench/blurs.py    # needs numpy and OpenEXR; opencv-python and oiiotool are the peers
"""

import argparse
import importlib.util
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from common import print_table
from numpy.typing import NDArray

Array = NDArray[np.float32]
KINDS = ("box", "stack", "gaussian")
SIZES = ["1920x1080", "3840x2160"]
RADII = [1, 5, 20, 100]


def best_of_each(
    jobs: Sequence[Callable[[], object]], repeats: int, budget: float = 1
) -> list[float]:
    """Each job's best seconds. They take turns, and one that has used up its budget drops out."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(repeats):
        for job, own in zip(jobs, times, strict=True):
            if sum(own) < budget:
                start = time.perf_counter()
                job()
                own.append(time.perf_counter() - start)
    return [min(own) for own in times]


def spec_of(kind: str, radius: int) -> str:
    return f"{kind}:{radius / 3 if kind == 'gaussian' else radius}"


def random_image(size: str) -> Array:
    width, height = map(int, size.split("x"))
    return np.random.default_rng(1).random((height, width, 3), dtype=np.float32)


def opencv_blur(kind: str, radius: int, image: Array, result: Array, threads: int) -> None:
    import cv2

    cv2.setNumThreads(threads)
    window = (2 * radius + 1, 2 * radius + 1)
    if kind == "box":
        cv2.blur(image, window, result, borderType=cv2.BORDER_REPLICATE)
    elif kind == "stack":
        cv2.stackBlur(image, window, result)
    else:
        cv2.GaussianBlur(image, window, radius / 3, result, borderType=cv2.BORDER_REPLICATE)


def compare_arrays(build: Path, size: str, radii: list[int], threads: int, repeats: int) -> None:
    width, height = size.split("x")
    image = random_image(size)
    result = image.copy()
    [copy] = best_of_each([partial(np.copyto, result, image)], 4 * repeats)

    def row(kind: str, radius: int) -> list[object]:
        spec = spec_of(kind, radius)
        command = [str(build / "time_blur"), str(threads), width, height, str(repeats), spec]
        ours, planar = map(float, subprocess.check_output(command).split())
        peer = ["skipped", ""]
        if importlib.util.find_spec("cv2"):
            work = partial(opencv_blur, kind, radius, image, result, threads)
            [theirs] = best_of_each([work], repeats)
            peer = [f"{1e3 * theirs:.2f}", f"{theirs / ours:.1f}x"]
        own = [f"{1e3 * ours:.2f}", f"{1e3 * planar:.2f}"]
        return [kind, radius, *own, *peer, f"{ours / copy:.2f}"]

    print_table(
        f"{size} float32 RGB, {threads} threads; a copy takes {1e3 * copy:.2f} ms",
        ["Blur", "Radius", "delray ms", "planar ms", "OpenCV ms", "Speed-up", "Copies"],
        (row(kind, radius) for kind in KINDS for radius in radii),
    )


def command_rows(build: Path, threads: int) -> Iterator[list[str]]:
    oiiotool = ["oiiotool", "--threads", str(threads)]
    with tempfile.TemporaryDirectory() as folder:
        for extension, depth in (("exr", "float"), ("png", "uint8")):
            source, ours, theirs = (f"{folder}/{name}.{extension}" for name in "abc")
            ramp = ["--pattern", "fill:left=0.1,0.2,0.6:right=0.8,0.5,0.2", "3840x2160", "3"]
            noise = ["--noise:type=gaussian:stddev=0.03"]
            subprocess.run([*oiiotool, *ramp, *noise, "-d", depth, "-o", source], check=True)
            commands = (
                [str(build / "delray"), "blur", source, "--blur", "box:2", "-o", ours]
                + ["--threads", str(threads)],
                [*oiiotool, source, "--blur:kernel=box", "5x5", "-o", theirs],
            )
            a, b = best_of_each([partial(subprocess.check_call, c) for c in commands], 3, 4)
            sizes = [f"{os.path.getsize(name) / 1e6:.0f}" for name in (ours, theirs)]
            yield [extension, f"{a:.2f}", f"{b:.2f}", f"{b / a:.1f}x", *sizes]


def compare_commands(build: Path, threads: int) -> None:
    if not shutil.which("oiiotool"):
        print("\noiiotool: skipped")
        return
    header = ["File", "delray s", "oiiotool s", "Speed-up", "delray MB", "oiiotool MB"]
    print_table("3840x2160 RGB, file to file, 5x5 box", header, command_rows(build, threads))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[2] / "build")
    parser.add_argument("--sizes", nargs="*", default=SIZES)
    parser.add_argument("--radii", nargs="+", type=int, default=RADII)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--repeats", type=int, default=12)
    parser.add_argument("--no-files", action="store_true", help="leave out the command's timing")
    arguments = parser.parse_args()
    for size in arguments.sizes:
        compare_arrays(arguments.build, size, arguments.radii, arguments.threads, arguments.repeats)
    if not arguments.no_files:
        compare_commands(arguments.build, arguments.threads)


if __name__ == "__main__":
    main()

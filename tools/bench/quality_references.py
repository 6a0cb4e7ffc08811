"""Converged images of the standard scenes at a reduced size, and errors measured against them."""

import functools
import json
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from peers import CORES, Array, Mitsuba, Oidn, Render, View, read_layers, write_exr

INTERIORS = ("staircase2", "living-room", "kitchen")
REDUCTION = 5


def published_size(scene: Path) -> tuple[int, int]:
    size = json.loads(scene.read_text())["camera"]["resolution"]
    return (size, size) if isinstance(size, int) else (size[0], size[1])


def reduced_view(scene: Path) -> View:
    """The view whose pixels are blocks of the published image's; what is left over is trimmed."""
    width, height = published_size(scene)
    fov = np.radians(json.loads(scene.read_text())["camera"]["fov"])
    kept = 1 - width % REDUCTION / width
    fov = round(float(np.degrees(2 * np.arctan(kept * np.tan(fov / 2)))), 6)
    return View(scene, width // REDUCTION, height // REDUCTION, fov)


@dataclass(frozen=True)
class Delray:
    program: Path
    threads: int = CORES

    def run(self, *arguments: object) -> str:
        return subprocess.check_output([self.program, *map(str, arguments)], text=True)

    def render(self, view: View, spp: int, seed: int, file: Path, *more: str) -> dict[str, float]:
        """Returns the seconds of each stage."""
        stats = file.with_suffix(".json")
        size = ["--resolution", f"{view.width}x{view.height}"]
        fov = ["--set", f"camera.fov={view.fov}"] if view.fov else []
        sampling = ["--spp", spp, "--seed", seed, "--threads", self.threads]
        outputs = ["-o", file, "--stats", stats, "--quiet"]
        self.run("render", view.scene, *size, *fov, *sampling, *outputs, *more)
        seconds: dict[str, float] = json.loads(stats.read_text())["seconds"]
        stats.unlink()
        return seconds

    def reconstruct(self, frame: Path, method: str) -> Array:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "image.exr"
            self.run(
                "reconstruct", frame, "--method", method, "--layers", "color", "-o", file, "--quiet"
            )
            return read_layers(file)[""]

    def flip(self, image: Array, reference: Array) -> float:
        with tempfile.TemporaryDirectory() as folder:
            files = Path(folder) / "test.exr", Path(folder) / "reference.exr"
            write_exr(files[0], image[1:-1, 1:-1])
            write_exr(files[1], reference[1:-1, 1:-1])
            return float(json.loads(self.run("compare", *files, "--json"))["flip"])


@dataclass(frozen=True)
class Reference:
    """Two independent unbiased images, and the cleanest image that can be had from them."""

    first: Array
    second: Array
    image: Array

    def relmse(self, test: Array) -> tuple[float, float]:
        """Whole, and without the worst 0.1% of pixels. The outermost pixels are left out.

        (x - r1)(x - r2) has the expectation (x - truth)^2, whatever noise r1 and r2 have.
        """
        terms = (test - self.first) * (test - self.second) / (self.image**2 + 0.01)
        pixels = terms[1:-1, 1:-1].mean(axis=2, dtype=np.float64).ravel()
        kept = np.argsort(np.abs(pixels))[: round(0.999 * pixels.size)]
        return float(pixels.mean()), float(pixels[kept].mean())


def cached(file: Path, make: Callable[[], Array]) -> Array:
    if not file.exists():
        image = make()
        file.parent.mkdir(parents=True, exist_ok=True)
        write_exr(file, image)
    return read_layers(file)[""]


def delray_reference(delray: Delray, view: View, cache: Path, spp: int, *more: str) -> Reference:
    def half(seed: int) -> Array:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "half.exr"
            delray.render(view, spp // 2, seed, file, "--reconstruct", "unbiased", *more)
            return read_layers(file)[""]

    name = "-".join([view.scene.parent.name, *(word.strip("-") for word in more)])
    first, second = (
        cached(cache / f"{name}.delray{spp}.half{k}.exr", functools.partial(half, 1000 + k)) for k in (1, 2)
    )
    return Reference(first, second, (first + second) / 2)


def mitsuba_reference(mitsuba: Mitsuba, oidn: Oidn, cache: Path, spp: int) -> Reference:
    @functools.cache
    def half(k: int) -> Render:
        return mitsuba.render(spp // 2, 1000 + k, guides=True)

    def denoised() -> Array:
        return oidn.denoise(replace(half(1), color=(half(1).color + half(2).color) / 2)).color

    stem = f"{mitsuba.view.scene.parent.name}.mitsuba{spp}"
    return Reference(
        cached(cache / f"{stem}.half1.exr", lambda: half(1).color),
        cached(cache / f"{stem}.half2.exr", lambda: half(2).color),
        cached(cache / f"{stem}.denoised.exr", denoised),
    )


def tungsten_reference(view: View) -> Reference:
    """The published image, reduced: a wide tent filter is a weighted sum of narrow ones."""

    def tent(x: NDArray[np.float64]) -> NDArray[np.float64]:
        # As Tungsten tabulates it.
        return np.maximum(1 - np.floor(np.abs(x) * 31) / 31, 0)

    taps = np.arange(-REDUCTION, REDUCTION + 1)
    places = np.linspace(-REDUCTION - 1, REDUCTION + 1, 20000)
    weights = np.linalg.lstsq(tent(places[:, None] - taps), tent(places / REDUCTION), rcond=None)[0]
    image = read_layers(view.scene.parent / "TungstenRender.exr")[""]
    for axis, count in enumerate((view.height, view.width)):
        size = image.shape[axis]
        centres = size % REDUCTION // 2 + REDUCTION // 2 + REDUCTION * np.arange(count)
        parts = [image.take(centres + tap, axis, mode="clip") for tap in taps]
        image = np.average(parts, axis=0, weights=weights).astype(np.float32)
    return Reference(image, image, image)


def geometric_mean(values: Sequence[float]) -> float:
    return float(np.exp(np.mean(np.log(values))))


def print_table(header: Sequence[object], rows: Sequence[Sequence[object]]) -> None:
    print()
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)

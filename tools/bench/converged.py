"""Converged images of the standard scenes in part or reduced, and errors measured against them."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from common import REDUCTION, Delray, flip
from numpy.typing import NDArray
from peers import Array, Mitsuba, Oidn, Render, Tungsten, View, read_layers, write_exr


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

    def errors(self, test: Array) -> tuple[float, float, float]:
        """Those two, and FLIP."""
        return *self.relmse(test), flip(test[1:-1, 1:-1], self.image[1:-1, 1:-1])


def name_of(view: View) -> str:
    return f"{view.scene.parent.name}.{view.width}x{view.height}"


def cached(file: Path, make: Callable[[], Array]) -> Array:
    if not file.exists():
        image = make()
        file.parent.mkdir(parents=True, exist_ok=True)
        write_exr(file, image)
    return read_layers(file)[""]


def delray_reference(view: View, cache: Path, spp: int) -> Reference:
    renderer = Delray(view, ("--reconstruct", "unbiased"))

    def half(k: int) -> Array:
        file = cache / f"{name_of(view)}.delray{spp}.half{k}.exr"
        return cached(file, lambda: renderer.render(spp // 2, 1000 + k).color)

    first, second = half(1), half(2)
    return Reference(first, second, (first + second) / 2)


def mitsuba_reference(mitsuba: Mitsuba, oidn: Oidn, cache: Path, spp: int) -> Reference:
    @functools.cache
    def half(k: int) -> Render:
        return mitsuba.render(spp // 2, 1000 + k, guides=True)

    def denoised() -> Array:
        return oidn.denoise(replace(half(1), color=(half(1).color + half(2).color) / 2)).color

    stem = f"{name_of(mitsuba.view)}.mitsuba{spp}"
    return Reference(
        cached(cache / f"{stem}.half1.exr", lambda: half(1).color),
        cached(cache / f"{stem}.half2.exr", lambda: half(2).color),
        cached(cache / f"{stem}.denoised.exr", denoised),
    )


def published_middle(view: View, oidn: Oidn, cache: Path) -> Reference:
    """The published image has noise, so a second render by Tungsten is paired with it."""
    image = read_layers(view.scene.parent / "TungstenRender.exr")[""]
    top, left = (image.shape[0] - view.height) // 2, (image.shape[1] - view.width) // 2
    image = image[top : top + view.height, left : left + view.width]
    second = functools.cache(lambda: Tungsten(view).render(256, 1000, guides=True))
    stem = f"{name_of(view)}.tungsten"
    return Reference(
        image,
        cached(cache / f"{stem}.second.exr", lambda: second().color),
        cached(
            cache / f"{stem}.denoised.exr",
            lambda: oidn.denoise(replace(second(), color=image)).color,
        ),
    )


def published_reduced(view: View) -> Reference:
    """A wide tent filter is a weighted sum of narrow ones. It leaves next to no noise."""

    def tent(x: NDArray[np.float64]) -> NDArray[np.float64]:
        # As Tungsten tabulates it.
        return np.asarray(np.maximum(1 - np.floor(np.abs(x) * 31) / 31, 0))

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

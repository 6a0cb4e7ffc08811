"""`delray compare` beside scikit-image and flip-evaluator."""

import json
import subprocess
from pathlib import Path

import flip_evaluator
import numpy as np
import pytest
from numpy.typing import NDArray
from skimage import io, metrics

Array = NDArray[np.float32]
PROGRAM = Path(__file__).parents[2] / "build" / "delray"


def scores(folder: Path, test: Array, reference: Array, *options: str) -> dict[str, float]:
    paths = []
    for name, image in (("test", test), ("reference", reference)):
        if image.dtype == np.uint8:
            paths.append(folder / f"{name}.png")
            io.imsave(paths[-1], image, check_contrast=False)
        else:
            paths.append(folder / f"{name}.pfm")
            header = f"PF\n{image.shape[1]} {image.shape[0]}\n-1\n".encode()
            paths[-1].write_bytes(header + image[::-1].astype("<f4").tobytes())
    return json.loads(subprocess.check_output([PROGRAM, "compare", *paths, "--json", *options]))


def srgb(linear: Array) -> Array:
    x = np.clip(linear, 0, 1)
    return np.where(x < 0.0031308, 12.92 * x, 1.055 * x ** (1 / 2.4) - 0.055)


def room() -> Array:
    """Coloured tiles under light that fades, and a lamp."""
    tiles = np.random.default_rng(1).random((7, 10, 3)).repeat(9, 0).repeat(9, 1)[:61, :83]
    image = tiles * np.geomspace(0.01, 2, 83)[:, None]
    image[10:14, 50:58] = 40
    return image.astype(np.float32)


def spoil(image: Array, fault: str) -> Array:
    noise = np.random.default_rng(2).standard_normal(image.shape, dtype=np.float32)
    return {
        "faint noise": image * np.exp(0.02 * noise),
        "heavy noise": image * np.exp(0.8 * noise),
        "negative values": image + 0.05 * noise,
        "shift": np.roll(image, 1, axis=1),
        "tint": image * np.float32([1.3, 1, 0.6]),
    }[fault]


def flip(test: Array, reference: Array, form: str, **parameters: float) -> float:
    return flip_evaluator.evaluate(reference, test, form, parameters=parameters)[1]


def check_displayed(ours: dict[str, float], test: Array, reference: Array) -> None:
    psnr = metrics.peak_signal_noise_ratio(reference, test, data_range=1)
    ssim = metrics.structural_similarity(
        reference.astype(float),
        test.astype(float),
        data_range=1,
        channel_axis=2,
        gaussian_weights=True,
        use_sample_covariance=False,
    )
    assert ours["psnr"] == pytest.approx(psnr, abs=1e-3)
    assert ours["ssim"] == pytest.approx(ssim, abs=1e-5)
    assert ours["flip_ldr"] == pytest.approx(flip(test, reference, "LDR"), rel=1e-3)


@pytest.mark.parametrize(
    "fault", ["faint noise", "heavy noise", "negative values", "shift", "tint"]
)
def test_float_images(tmp_path: Path, fault: str) -> None:
    reference = room()
    test = spoil(reference, fault)
    ours = scores(tmp_path, test, reference)
    assert ours["mse"] == pytest.approx(metrics.mean_squared_error(reference, test), rel=1e-5)
    check_displayed(ours, srgb(test), srgb(reference))
    assert ours["flip"] == ours["flip_hdr"]
    assert ours["flip"] == pytest.approx(flip(test, reference, "HDR"), rel=1e-3)


def test_a_reference_with_negative_values(tmp_path: Path) -> None:
    test, reference = room(), spoil(room(), "negative values")
    ours = scores(tmp_path, test, reference)
    assert ours["flip"] == pytest.approx(flip(test, reference, "HDR"), rel=1e-3)


def test_png_images(tmp_path: Path) -> None:
    pair = (spoil(room(), "heavy noise"), room())
    test, reference = (np.round(255 * srgb(image)).astype(np.uint8) for image in pair)
    ours = scores(tmp_path, test, reference)
    check_displayed(ours, np.float32(test / 255), np.float32(reference / 255))
    assert ours["flip"] == ours["flip_ldr"]


@pytest.mark.parametrize("ppd", [20, 150])
def test_viewing_distance(tmp_path: Path, ppd: float) -> None:
    test = spoil(room(), "heavy noise")
    ours = scores(tmp_path, test, room(), "--ppd", str(ppd))
    assert ours["flip"] == pytest.approx(flip(test, room(), "HDR", ppd=ppd), rel=1e-3)


def test_mostly_black_reference(tmp_path: Path) -> None:
    reference = room()
    reference[20:] = 0
    test = spoil(reference, "heavy noise")
    ours = scores(tmp_path, test, reference)
    assert ours["flip"] == pytest.approx(flip(test, reference, "HDR"), rel=1e-3)

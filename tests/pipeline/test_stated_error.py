"""The error that a reference states, beside its true one, where rare bright paths hold most of it.

The scene is box.json with a glass ball and a small lamp. Its converged image is 131,072 spp of path
tracing.
"""

from functools import cache
from pathlib import Path

import delray
import numpy as np
import pytest
from program import BOX, header, run, spp

pytestmark = pytest.mark.usefixtures("scratch")

FILES = Path(__file__).parent / "files"
GLASS = FILES / "glass-ball.json"
BALLS = {"glass": {}, "rough metal": {"primitives.ball.bsdf": "gold"}}
DARK = ["--resolution", "8x8", "--set", "primitives.lamp.transform.position=[0,-1,0]"]
DARK += ["--set", "integrator.max_bounces=2"]


def relmse(image, truth):
    return np.mean((image - truth) ** 2 / (truth**2 + 0.01))


@cache
def truth_of(ball):
    if ball == "glass":
        return delray.read_image(FILES / "glass-ball-converged.exr")
    return delray.reference(GLASS, set=BALLS[ball], spp=2**16, seed=99, integrator="path").image


@pytest.mark.parametrize("ball", BALLS)
@pytest.mark.parametrize("count", [512, 2048])
def test_the_stated_error_is_the_true_one(ball, count):
    truth = truth_of(ball)
    frames = [delray.reference(GLASS, set=BALLS[ball], spp=count, seed=seed) for seed in range(10)]
    true = np.mean([relmse(frame.image, truth) for frame in frames])
    assert 1 / 1.5 < np.mean([frame.relmse for frame in frames]) / true < 1.5
    # The planted fault: each pixel's own noisy value as its denominator.
    own = [frame["standard_error"] ** 2 / (frame.image**2 + 0.01) for frame in frames]
    assert np.mean(own) / true < 1 / 1.5


def test_a_target_is_met_in_truth():
    truth = truth_of("glass")
    frames = [delray.reference(GLASS, target_error=0.05, seed=seed) for seed in range(20)]
    assert sum(relmse(frame.image, truth) > 0.1 for frame in frames) <= 1


def test_sunlight_through_a_pane_is_looked_for():
    # With this seed, the first million samples all miss the sun, and state an error of 1e-7.
    pane = [FILES / "pane.json", "--resolution", "12x8", "--seed", 10, "-o", "a.exr"]
    assert "far too low" in run("reference", *pane, "--spp", 512).stderr
    result = run("reference", *pane, "--spp", 100_000, "--target-error", 1e-4)
    assert spp("a.exr") == 100_000 and "not reached" in result.stderr
    opaque = ["--set", "primitives.2.bsdf.type=lambert", "--restart"]
    assert "too low" not in run("reference", *pane, "--spp", 512, *opaque).stderr


def test_a_corrected_error_is_doubted_where_the_reference_has_fireflies():
    run("reference", GLASS, "--spp", 512, "-o", "r.exr")
    assert "has fireflies" in run("compare", FILES / "glass-ball-converged.exr", "r.exr").stderr
    study = ["study", GLASS, "--methods", "l2", "--spp", 64, "--reference", "r.exr", "-o", "s"]
    assert "has fireflies" in run(*study).stderr


def test_one_early_check_ends_nothing():
    options = {"resolution": (64, 64), "target_error": 1, "set": "integrator.max_bounces=2"}
    assert delray.reference(BOX, **options).spp > 32
    delray.reference(BOX, output="r.exr", **options | {"target_error": None, "spp": 40})
    assert delray.reference(BOX, output="r.exr", **options).spp >= 60


def test_checks_outlast_a_stop():
    def stop_soon(progress):
        if progress.spp > saved + 8:
            raise KeyboardInterrupt

    options = {"resolution": (48, 48), "target_error": 2e-3, "set": "integrator.max_bounces=2"}
    whole, saved = delray.reference(BOX, **options), 0
    for _ in range(whole.spp):
        try:
            frame = delray.reference(BOX, output="r.exr", progress=stop_soon, **options)
            break
        except KeyboardInterrupt:
            saved = delray.read_frame("r.exr").spp
    assert saved > 32 and frame.spp < 1.5 * whole.spp


def test_a_black_image_is_not_converged():
    result = run("reference", BOX, *DARK, "--spp", 64, "-o", "a.exr")
    assert "black" in result.stderr and result.stdout == ""
    assert header("a.exr", "settings/relmse") is None
    result = run("reference", BOX, *DARK, "--integrator", "path", "-o", "b.exr", status=1)
    assert "has not converged" in result.stderr and result.stdout == ""

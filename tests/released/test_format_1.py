"""Files that version 0.1.0 wrote from its box.json at 16x16. They must never be written again."""

import shutil
from pathlib import Path

import delray
import numpy as np
import pytest
from program import channels, color, contents, header, refusal, run, spp, table

SCENE = ["box.json", "--resolution", "16x16"]
# The command that goes on from each.
FRAMES = {
    "gradient.exr": ["render"],
    "share.exr": ["render"],
    "path-crop.exr": ["render", "--integrator", "path", "--crop", "2,3,10,9"],
    "blurred.exr": ["render", "--blur", "gaussian:1:object=ball"],
    "unfinished.exr": ["render"],
    "reference.exr": ["reference"],
}


@pytest.fixture(autouse=True)
def released(scratch):
    shutil.copytree(Path(__file__).parent / "format-1", scratch, dirs_exist_ok=True)


def assert_is_the_sum(whole, *parts):
    assert spp(whole) == sum(map(spp, parts))
    found, layers = channels(whole), [channels(part) for part in parts]
    starts = ("primal.", "dx.", "emission.", "coverage_", "Z")
    means = [name for name in layers[0] if name.startswith(starts)]
    assert len(means) >= 7
    for name in means:
        mean = np.average([own[name] for own in layers], axis=0, weights=list(map(spp, parts)))
        np.testing.assert_allclose(found[name], mean, rtol=1e-5, atol=1e-6, err_msg=name)


@pytest.mark.parametrize("name", FRAMES)
def test_a_frame_opens_whole(name):
    frame, stored = delray.read_frame(name), channels(name)
    assert frame.spp == spp(name)
    assert np.array_equal(frame.image, color(name))
    frame.save("copy.exr")
    copied = channels("copy.exr")
    assert copied.keys() == stored.keys()
    assert all(np.array_equal(copied[key], stored[key]) for key in stored)


@pytest.mark.parametrize("name", FRAMES)
def test_a_frame_is_reconstructed(name):
    stored = channels(name)
    run("reconstruct", name, "--method", "none", "-o", "none.exr")
    np.testing.assert_allclose(
        channels("none.exr")["G"], stored["primal.G"] + stored["emission.G"], rtol=1e-5
    )
    run("reconstruct", name, "-o", "default.exr")
    assert np.mean(color("default.exr")) == pytest.approx(np.mean(color("none.exr")), rel=0.05)


def test_a_reference_gives_its_image_and_error_bars_again():
    run("reconstruct", "reference.exr", "--method", "unbiased", "-o", "again.exr")
    stored, again = channels("reference.exr"), channels("again.exr")
    for name in ("G", "standard_error.G"):
        np.testing.assert_allclose(again[name], stored[name], rtol=1e-2, atol=1e-4)


def test_two_frames_merge():
    run("merge", "gradient.exr", "share.exr", "-o", "merged.exr")
    assert header("merged.exr", "samples") == "0:12"
    assert_is_the_sum("merged.exr", "gradient.exr", "share.exr")


@pytest.mark.parametrize("name", FRAMES)
def test_a_frame_resumes_and_merges_with_new_samples(name):
    end = int(header(name, "samples").split(":")[1])
    more = [*FRAMES[name], *SCENE, "--samples", f"{end}:{end + 8}"]
    run(*more, "-o", "new.exr")
    run("merge", name, "new.exr", "-o", "merged.exr")
    shutil.copy(name, "resumed.exr")
    run(*more, "-o", "resumed.exr", "--resume")
    for result in ("merged.exr", "resumed.exr"):
        assert_is_the_sum(result, name, "new.exr")


@pytest.mark.parametrize("name", ["reference.exr", "unfinished.exr"])
def test_their_work_is_protected(name):
    before = contents()
    assert "--restart" in refusal("render", *SCENE, "--spp", 1, "-o", name)
    assert contents() == before


def test_a_study_is_collected_and_then_rendered_anew():
    def errors():
        rows = table("study/results.csv")
        return {(row["method"], row["spp"], row["seed"]): float(row["relmse"]) for row in rows}

    stored, images = errors(), contents("study/snapshots")
    assert "another build" in run("study", *SCENE, "-o", "study", "--collect").stderr
    assert errors() == pytest.approx(stored, rel=1e-6)
    assert images.items() <= contents("study/snapshots").items()

    reference = Path("study/reference.exr").read_bytes()
    assert "another build" not in run("study", *SCENE, "-o", "study").stderr
    assert errors().keys() == stored.keys()
    assert not images.items() & contents("study/snapshots").items()
    assert Path("study/reference.exr").read_bytes() == reference

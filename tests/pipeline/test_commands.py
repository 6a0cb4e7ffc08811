"""What render and reference promise on the command line."""

import json
import os
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from program import SMALL, channels, header, refusal, run, spp

pytestmark = pytest.mark.usefixtures("scratch")


def write_scene(path="scene.json", **renderer):
    ball = {
        "type": "sphere",
        "name": "ball",
        "transform": {"scale": 0.6},
        "bsdf": {"type": "lambert"},
    }
    sky = {"type": "infinite_sphere", "emission": {"type": "checker"}}
    camera = {"resolution": 24, "transform": {"position": [0, 0, 2], "look_at": [0, 0, 0]}}
    scene = {"camera": camera, "primitives": [ball, sky]}
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(json.dumps(scene | {"renderer": {"spp": 2, **renderer}}))


def test_the_frame_and_the_stats_follow_the_contract():
    result = run("render", *SMALL, "--spp", 4, "-o", "a.exr", "--stats", "s.json", "--quiet")
    assert result.stdout == result.stderr == ""
    layers = ["primal", "emission", "dx", "dy", "albedo"]
    layers += ["primal_variance", "dx_variance", "dy_variance"]
    names = {f"{layer}.{c}" for layer in layers for c in "RGB"}
    assert names | {*"RGBZ", "normal.X", "normal.Y", "normal.Z"} <= channels("a.exr").keys()
    assert header("a.exr", "samples") == "0:4"
    assert float(header("a.exr", "seconds/render")) > 0
    stats = json.loads(Path("s.json").read_text())
    assert stats["spp"] == 4
    assert stats["rays"] > 4 * 24 * 20
    assert stats["peak_memory_bytes"] > 1e6
    assert stats["seconds"].keys() == {"load", "render", "reconstruct", "post", "write"}

    run("render", *SMALL, "--spp", 4, "-o", "a.exr", "--integrator", "path")
    frame = channels("a.exr")
    assert np.array_equal(frame["G"], frame["primal.G"] + frame["emission.G"])
    run("render", *SMALL, "--spp", 1, "-o", "a.exr", "--layers", "color")
    assert channels("a.exr").keys() == set("RGB")
    run("render", *SMALL, "--spp", 1, "-o", "a.exr", "--reconstruct", "nlm", "--intermediates")
    assert any(name.startswith("stage_") for name in channels("a.exr"))


def test_default_outputs_stay_in_the_working_directory(scratch):
    write_scene("in/scene.json", output_file="../../up.jpg", hdr_output_file=f"{scratch}/in/a.exr")
    run("render", "in/scene.json")
    assert sorted(os.listdir()) == ["a.exr", "in", "up.png"]
    assert os.listdir("in") == ["scene.json"]


def test_a_scene_without_names_and_a_model_get_their_own():
    write_scene("room.json")
    run("render", "room.json")
    Path("tile.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    run("render", "tile.obj", "--resolution", "8x8")
    assert {"room.png", "room.exr", "tile-render.png", "tile-render.exr"} <= set(os.listdir())


@pytest.mark.parametrize("kind", ["file", "link", "reference"])
def test_default_outputs_replace_only_our_own_renders(kind):
    write_scene(output_file="a.png", hdr_output_file="a.exr")
    if kind == "file":
        Path("a.exr").write_text("someone else's")
    elif kind == "link":
        run("render", "scene.json", "-o", "target.exr")
        Path("a.exr").symlink_to("target.exr")
    else:
        run("reference", "scene.json", "--spp", 8, "-o", "a.exr")
    before = Path("a.exr").read_bytes()
    assert "using a-1.exr" in run("render", "scene.json").stderr
    names = sorted(os.listdir())
    run("render", "scene.json", "--spp", 3)
    assert Path("a.exr").read_bytes() == before
    assert sorted(os.listdir()) == names
    assert spp("a-1.exr") == 3


def test_the_scene_chooses_the_method_and_the_blurs():
    write_scene(reconstruct={"method": "l2", "alpha": 0.5}, blur=["box:2:object=ball"])
    run("render", "scene.json", "-o", "blurred.exr")
    run("render", "scene.json", "-o", "sharp.exr", "--blur", "none")
    assert header("blurred.exr", "settings/reconstruct") == "l2:alpha=0.5"
    blurred, sharp = channels("blurred.exr"), channels("sharp.exr")
    covered = blurred["coverage_ball.Y"]
    assert np.array_equal(blurred["R"][covered == 0], sharp["R"][covered == 0])
    assert blurred["R"][covered == 1].std() < sharp["R"][covered == 1].std()
    assert "was begun without that blur" in refusal(
        "render", "scene.json", "-o", "sharp.exr", "--resume"
    )
    assert "using none" in run("render", "scene.json", "--integrator", "path").stderr
    run("reference", "scene.json", "--spp", 8, "-o", "r.exr")
    assert header("r.exr", "settings/reconstruct") == "unbiased"
    assert header("r.exr", "settings/blur") is None


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["-o", "missing/a.exr"], 1, "cannot write missing/a.exr"),
        (["--stats", "missing/a.json"], 1, "cannot write missing/a.json"),
        (["--stats", "./scene.json"], 2, "is an input"),
        (["--stats", "./a.png", "-o", "a.png"], 2, "would replace"),
        (["-o", "a.tiff"], 2, "must end in"),
        (["--integrator", "path", "--reconstruct", "l2"], 2, "needs gradients"),
        (["--reconstruct", "l3"], 2, "l3"),
        (["--reconstruct", "l2", "--prior", "oidn"], 2, "no setting 'prior'"),
        (["--blur", "box:1:object=bal"], 2, "bal"),
        (["--blur", "box:1:mask=missing.png"], 1, "missing.png"),
        (["--crop", "20,0,5,5"], 2, "does not lie inside"),
        (["--samples", "0:4"], 2, "not both"),
        (["--resume", "--restart"], 2, "not both"),
        (["--time", "1:30"], 2, "takes a time"),
        (["--time", "0"], 2, "takes a time"),
        (["--seed", "-1"], 2, "whole numbers"),
        (["--resolution", "8x8x8"], 2, "WxH"),
    ],
)
def test_mistakes_are_found_before_rendering(words, status, cause):
    write_scene()
    result = run("render", "scene.json", "--spp", 2**32, *words, status=status, timeout=60)
    assert cause in result.stderr
    assert os.listdir() == ["scene.json"]


def test_threads_follow_the_affinity_mask():
    one_core = partial(os.sched_setaffinity, 0, [min(os.sched_getaffinity(0))])
    run("render", *SMALL, "--spp", 1, "--stats", "s.json", preexec_fn=one_core)
    assert json.loads(Path("s.json").read_text())["threads"] == 1


def test_a_reference_stops_at_its_target_and_resumes_to_a_lower_one():
    def reach(target):
        words = ["--target-error", target, "-o", "r.exr", "--resume"]
        reported = float(run("reference", *SMALL, *words).stdout.split()[2])
        assert float(header("r.exr", "settings/relmse")) == reported
        assert target / 3 < reported <= target
        return spp("r.exr")

    first = reach(2e-3)
    assert reach(2e-3) == first
    assert reach(5e-4) > first


def test_a_reference_refuses_bias_and_keeps_its_error_bars():
    words = ["reference", *SMALL, "--spp", 8, "-o", "r.exr"]
    assert "no blur" in refusal(*words, "--blur", "box:1", status=2)
    assert "no other method" in refusal(*words, "--reconstruct", "l1", status=2)
    assert "not reached" in run(*words, "--target-error", 1e-9, "--layers", "color").stderr
    assert channels("r.exr").keys() == {*"RGB", *(f"standard_error.{c}" for c in "RGB")}


def test_error_bars_go_with_the_image_that_they_describe():
    run("reference", *SMALL, "--spp", 8, "-o", "r.exr")
    run("reconstruct", "r.exr", "--method", "l1", "-o", "l1.exr")
    assert "standard_error.R" not in channels("l1.exr") and not header("l1.exr", "settings/relmse")
    run("reconstruct", "l1.exr", "--method", "unbiased", "-o", "back.exr")
    assert header("back.exr", "settings/relmse") == header("r.exr", "settings/relmse")


def test_a_reference_shares_no_sample_with_a_render():
    commands = [["render"], ["render", "--reconstruct", "unbiased"], ["reference"]]
    images = []
    for command in commands:
        for sample in range(2):
            run(*command, *SMALL, "--samples", f"{sample}:{sample + 1}", "-o", "a.exr")
            images.append(channels("a.exr")["Z"])
    # The depth depends on the sample's place in the pixel alone.
    for i, image in enumerate(images):
        assert all(np.mean((image == other) & (image > 0)) < 0.02 for other in images[:i])

"""Checkpoints, signals, resuming and merging, through the command line."""

import json
import os
import random
import resource
import shutil
import signal
import time
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from program import (
    BOX,
    ROOT,
    SMALL,
    assert_same_frames,
    channels,
    header,
    interrupt,
    refusal,
    run,
    spp,
    start,
    wait_until,
)

pytestmark = pytest.mark.usefixtures("scratch")

KINDS = {
    "gradient": ["render"],
    "path": ["render", "--integrator", "path"],
    "unbiased": ["render", "--reconstruct", "unbiased"],
    "blurred": ["render", "--reconstruct", "l2", "--blur", "box:1", "--blur", "gaussian:1"],
    "reference": ["reference"],
    "path reference": ["reference", "--integrator", "path"],
}
ENDLESS = [*SMALL, "--spp", 10**8, "--checkpoint", "1ms"]


@pytest.mark.parametrize("kind", KINDS)
def test_resumed_and_merged_frames_equal_the_whole(kind):
    command = [*KINDS[kind], *SMALL, "--seed", 3, "--crop", "2,1,19,18"]
    run(*command, "--spp", 70, "-o", "whole.exr")
    run(*command, "--spp", 21, "-o", "resumed.exr")
    run(*command, "--spp", 70, "-o", "resumed.exr", "--resume")
    assert_same_frames("resumed.exr", "whole.exr")

    for name, samples in {"a": "0:1", "b": "1:33", "c": "33:35", "d": "35:70"}.items():
        run(*command, "--samples", samples, "-o", f"{name}.exr")
    run("merge", "c.exr", "a.exr", "d.exr", "b.exr", "-o", "merged.exr")
    assert_same_frames("merged.exr", "whole.exr")

    assert "no frame has the samples 1:35" in run("merge", "a.exr", "d.exr", "-o", "a.exr").stderr
    run(*command, "--spp", 70, "-o", "a.exr", "--resume")
    assert_same_frames("a.exr", "whole.exr")


def test_checkpoints_change_no_bit():
    run("render", *SMALL, "--spp", 300, "-o", "plain.exr")
    run("render", *SMALL, "--spp", 300, "-o", "saved.exr", "--checkpoint", "0.001ms")
    plain, saved = channels("plain.exr"), channels("saved.exr")
    assert all(np.array_equal(plain[name], saved[name]) for name in plain)


def test_fifty_kills_leave_a_frame_that_resumes(scratch):
    # With so few pixels a pass is short, and much of the time goes to writing.
    command = ["render", BOX, "--resolution", "160x120", "--set", "integrator.max_bounces=2"]
    command += ["--integrator", "path", "-o", "frame.exr"]
    endless = [*command, "--spp", 10**8, "--checkpoint", "1ms", "--resume"]
    moments, last = random.Random(1), 0
    interrupt(signal.SIGKILL, "frame.exr", *endless)
    for kill in range(50):
        process = start(*endless)
        if kill % 2:
            wait_until(partial(has_grown_draft, process))
        time.sleep(moments.uniform(0, 0.003 if kill % 2 else 0.08))
        process.kill()
        assert process.communicate()[1].count("delray:") == 0
        assert np.isfinite(channels("frame.exr")["primal.R"]).all()
        assert spp("frame.exr") >= last
        last = spp("frame.exr")
    run(*command, "--spp", last + 3, "--resume")
    run(*command[:-1], "whole.exr", "--spp", last + 3)
    assert_same_frames("frame.exr", "whole.exr")
    assert sorted(os.listdir()) == ["frame.exr", "whole.exr"]


def has_grown_draft(process):
    assert process.poll() is None
    try:
        return os.path.getsize(f".frame.exr.{process.pid}.part") > 0
    except FileNotFoundError:
        return False


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
def test_a_signal_saves_and_stops(number):
    message, status = interrupt(number, "a.exr", "render", *ENDLESS, "-o", "a.exr")
    saved = spp("a.exr")
    assert status == 1
    assert f"stopped at {saved} spp" in message

    assert "--resume" in refusal("render", *SMALL, "--spp", 1, "-o", "a.exr")
    run("render", *SMALL, "--spp", 1, "-o", "b.exr")
    assert "unfinished" in refusal("merge", "b.exr", "-o", "a.exr")
    assert spp("a.exr") == saved

    # The frame remembers its goal.
    run("render", *SMALL, "-o", "a.exr", "--resume", "--time", "10ms")
    assert spp("a.exr") > saved
    assert header("a.exr", "settings/goal_samples") == "0:100000000"


def test_restart_discards_an_unfinished_frame():
    interrupt(signal.SIGTERM, "a.exr", "render", *ENDLESS, "-o", "a.exr")
    run("render", *SMALL, "--spp", 1, "-o", "a.exr", "--restart")
    assert spp("a.exr") == 1
    assert header("a.exr", "settings/unfinished") is None


@pytest.mark.parametrize("output", [["-o", "a.png"], ["-o", "a.exr", "--layers", "color"]])
def test_an_output_without_raw_layers_has_a_checkpoint_beside_it(output):
    checkpoint = f"{output[1]}.checkpoint.exr"
    interrupt(signal.SIGKILL, output[1], "render", *ENDLESS, *output)
    assert checkpoint in refusal("render", *SMALL, *output)
    saved = spp(checkpoint)
    run("render", *SMALL, *output, "--resume", "--spp", saved + 1, "--stats", "stats.json")
    stats = json.loads(Path("stats.json").read_text())
    assert stats["spp"] == saved + 1
    assert stats["rays"] < 24 * 20 * 40
    assert sorted(os.listdir()) == [output[1], "stats.json"]


def test_a_full_disk_leaves_the_last_frame():
    run("render", *SMALL, "--spp", 2, "-o", "a.exr")
    # The disk fills once the render has begun.
    process = start("render", *ENDLESS, "-o", "a.exr", "--resume")
    wait_until(lambda: spp("a.exr") > 2)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (5000, 5000))
    next(line for line in process.stderr if "the checkpoint failed: cannot write a.exr" in line)
    before = Path("a.exr").read_bytes()
    process.terminate()
    assert "could not be saved" in process.communicate()[1]
    assert Path("a.exr").read_bytes() == before
    assert os.listdir() == ["a.exr"]


def test_a_time_budget_ends_on_a_whole_pass():
    run("render", *SMALL, "--time", "0.1s", "-o", "timed.exr")
    run("render", *SMALL, "--spp", spp("timed.exr"), "-o", "counted.exr")
    assert_same_frames("timed.exr", "counted.exr")
    run("render", *SMALL, "--time", "1h", "--spp", 3, "-o", "timed.exr")
    assert spp("timed.exr") == 3


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (["--seed", 1], "the seed is 0 in a.exr but 1"),
        (["--crop", "0,0,4,4"], "the crop"),
        (["--integrator", "path"], "the integrator"),
        (["--set", "camera.fov=20"], "camera.fov=20"),
        (["--reconstruct", "unbiased"], "the kind of frame"),
    ],
)
def test_a_changed_setting_is_refused(change, cause):
    run("render", *SMALL, "--spp", 2, "-o", "a.exr")
    before = Path("a.exr").read_bytes()
    assert cause in refusal("render", *SMALL, *change, "--spp", 4, "-o", "a.exr", "--resume")
    assert Path("a.exr").read_bytes() == before
    run("render", *SMALL, *change, "--samples", "2:4", "-o", "b.exr")
    assert cause in refusal("merge", "a.exr", "b.exr", "-o", "c.exr")


def test_a_changed_file_is_refused():
    def write_scene(fov, comment=""):
        material = {"type": "lambert", "albedo": "texture.jpg"}
        mesh = {"type": "mesh", "file": "mesh.obj", "bsdf": material}
        scene = {"camera": {"resolution": 8, "fov": fov}, "primitives": [mesh]}
        Path("scene.json").write_text(comment + json.dumps(scene))

    resume = ["render", "scene.json", "--spp", 2, "-o", "a.exr", "--resume"]
    mesh = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
    Path("mesh.obj").write_text(mesh)
    shutil.copy(ROOT / "scenes/textures/wood.jpg", "texture.jpg")
    write_scene(40)
    assert "there is no a.exr to resume" in run(*resume).stderr
    write_scene(40, "// Comments do not count.\n")
    run(*resume)
    write_scene(41, "// Comments do not count.\n")
    assert "the scene file has changed" in refusal(*resume)
    write_scene(40, "// Comments do not count.\n")
    Path("mesh.obj").write_text(mesh.replace("v 1", "v 2"))
    assert "a mesh, material library or texture" in refusal(*resume)
    Path("mesh.obj").write_text(mesh)
    shutil.copy(ROOT / "scenes/textures/porcelain.jpg", "texture.jpg")
    assert "a mesh, material library or texture" in refusal(*resume)


def test_frames_that_do_not_add_up_are_refused():
    run("render", *SMALL, "--samples", "0:4", "-o", "a.exr")
    run("render", *SMALL, "--samples", "3:6", "-o", "b.exr")
    run("render", *SMALL, "--samples", "6:7", "-o", "color.exr", "--layers", "color")
    run("reference", *SMALL, "--samples", "8:16", "-o", "reference.exr")
    merge = partial(refusal, "merge", "-o", "out.exr", "a.exr")
    assert "a.exr and b.exr overlap: samples 3:4" in merge("b.exr")
    assert "overlap" in merge("a.exr")
    assert "no raw layers" in merge("color.exr")
    assert "a reference in reference.exr" in merge("reference.exr")
    assert "missing.exr" in merge("missing.exr")
    assert "no raw layers" in refusal("render", *SMALL, "-o", "color.exr", "--resume")
    assert not Path("out.exr").exists()


def test_merge_tells_how_shares_go_wrong():
    for samples in ("2:4", "6:8"):
        run("render", *SMALL, "--samples", samples, "-o", f"{samples[0]}.exr")
    assert "the samples 0:2, 4:6" in run("merge", "2.exr", "6.exr", "-o", "a.exr").stderr
    run("render", *SMALL, "--samples", "2:4", "--seed", 1, "-o", "b.exr")
    assert "--samples" in refusal("merge", "2.exr", "b.exr", "-o", "a.exr")


def test_a_constant_scene_is_exact_at_a_hundred_million_samples():
    sky = {"type": "infinite_sphere", "emission": [0.5, 0.1, 3.3]}
    Path("sky.json").write_text(json.dumps({"camera": {"resolution": 1}, "primitives": [sky]}))
    run("reference", "sky.json", "--integrator", "path", "--spp", 10**8, "-o", "a.exr")
    pixel = channels("a.exr")
    assert spp("a.exr") == 10**8
    assert [pixel[c][0, 0] for c in "RGB"] == [np.float32(v) for v in sky["emission"]]

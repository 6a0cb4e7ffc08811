"""What a study's folder remembers and keeps, and when it renders an image again."""

import shutil
import signal
from pathlib import Path

import delray
import numpy as np
import pytest
from program import (
    BOX,
    SMALL,
    color,
    contents,
    interrupt,
    refusal,
    run,
    set_header,
    spp,
    table,
)

pytestmark = pytest.mark.usefixtures("scratch")

STUDY = ["study", *SMALL, "-o", "s"]
BRIEF = [*STUDY, "--spp", "1,2", "--seeds", 2, "--methods", "path,l2"]
SCRIPT, FIGURE = Path("s/figures/relmse-spp.gp"), Path("s/figures/relmse-spp.svg")


def images(folder="s"):
    return {(row["method"], row["spp"], row["seed"]) for row in table(f"{folder}/results.csv")}


def methods():
    return list(dict.fromkeys(row["method"] for row in table("s/summary.csv")))


def test_collect_needs_no_flags_even_after_a_move(monkeypatch):
    Path("project").mkdir()
    monkeypatch.chdir("project")
    run("render", *SMALL, "--spp", 4, "-o", "other.pfm")
    options = ["--methods", "box:1,nlm", "--spp", "2,3", "--seeds", 2, "--seed", 7, "--trim", 0.1]
    options += ["--external", "Other,4,1s,other.pfm", "--reference", "r.exr", "--plot", "ssim"]
    run(*STUDY, *options, "--crop", "1,2,20,16")
    report = Path("s/results.csv").read_text()
    monkeypatch.chdir("..")
    shutil.move("project", "moved")
    Path("moved/s/figures/ssim-spp.svg").unlink()
    assert "remembers --crop 1,2,20,16" in run("study", BOX, "-o", "moved/s", "--collect").stderr
    assert Path("moved/s/results.csv").read_text() == report
    assert Path("moved/s/figures/ssim-spp.svg").exists()


def test_later_commands_add_to_the_report():
    run(*BRIEF)
    first = images()
    run(*STUDY, "--methods", "l1")
    assert methods() == ["path", "l2", "l1"] and len(images()) == 12
    run(*STUDY, "--spp", 3)
    assert len(images()) == 18
    run(*STUDY, "--collect", "--methods", "l2")
    assert methods() == ["l2"]
    before = contents("s/snapshots/seed-0")
    run(*STUDY)
    assert first < images() and len(images()) == 18
    assert contents("s/snapshots/seed-0") == before


def test_python_returns_the_rows_that_the_call_asks_for():
    options = {"resolution": (16, 16), "spp": 2, "seeds": 1, "output": "s"}
    for method in ("path", "l2"):
        assert [row["method"] for row in delray.study(BOX, methods=method, **options)] == [method]
    assert methods() == ["path", "l2"]


def test_a_share_remembers_what_it_did_not_render():
    run(*BRIEF, "--share", 0)
    run(*STUDY, "--share", 1)
    run(*STUDY)
    assert len(images()) == 8


def test_equal_time_and_equal_spp_do_not_replace_each_other():
    run(*BRIEF)
    before = contents()
    timed = [*STUDY, "--time", "5ms", "--reference-spp", 16]
    assert "at equal spp" in refusal(*timed)
    assert contents() == before
    run(*timed, "--restart")
    assert {row["budget"] for row in table("s/results.csv")} == {"0.005"}
    assert "at equal time" in refusal(*BRIEF)


def test_restart_keeps_the_reference():
    run(*BRIEF, "--reference-spp", 80)
    reference, old = Path("s/reference.exr").read_bytes(), contents("s/snapshots/seed-0")
    run(*BRIEF, "--restart")
    assert Path("s/reference.exr").read_bytes() == reference
    assert not old.items() & contents("s/snapshots/seed-0").items()
    assert "moved to" in run(*BRIEF, "--restart", "--set", "camera.fov=20").stderr
    assert Path("s/reference-1.exr").read_bytes() == reference


def test_an_edited_script_stays():
    run(*BRIEF)
    edited = SCRIPT.read_text() + "# mine\n"
    SCRIPT.write_text(edited)
    FIGURE.write_text("<svg>as I drew it</svg>")
    assert "edited" not in run(*BRIEF).stderr
    assert (SCRIPT.read_text(), FIGURE.read_text()) == (edited, "<svg>as I drew it</svg>")
    assert "relmse-spp-1.gp" in run(*STUDY, "--methods", "box:1").stderr
    assert SCRIPT.read_text() == edited and "box:1" in FIGURE.read_text()


def test_a_figure_that_is_not_asked_for_again_does_not_go_stale():
    run(*BRIEF, "--plot", "flip")
    before = Path("s/figures/flip-spp.svg").read_text()
    run(*BRIEF, "--plot", "ssim", "--set", "camera.fov=20", "--restart")
    assert Path("s/figures/flip-spp.svg").read_text() != before


@pytest.mark.parametrize(
    "slip", [["--reference", "nowhere/r.exr"], ["--methods", "box:1:object=nothing"]]
)
def test_a_slip_is_not_remembered(slip):
    run(*BRIEF)
    with pytest.raises(AssertionError, match="nowhere|nothing"):
        run(*STUDY, *slip)
    run(*STUDY)


def test_external_images_are_added_to():
    for name in "abc":
        run("render", *SMALL, "--spp", 2, "--seed", 9, "-o", f"{name}.pfm")
    run(*BRIEF, "--external", "Other,2,1s,a.pfm")
    run(*STUDY, "--external", "Other,8,4s,b.pfm")
    assert {("Other", "2", "0"), ("Other", "8", "0")} < images()
    assert "a.pfm (1 s) is no longer" in run(*STUDY, "--external", "Other,2,1s,c.pfm").stderr
    assert len(images()) == 10


def test_an_external_frame_of_another_scene_is_pointed_out():
    run("render", *SMALL, "--spp", 2, "--seed", 9, "-o", "same.exr")
    run("render", *SMALL, "--spp", 2, "--set", "camera.fov=20", "-o", "other.exr")
    externals = ["--external", "A,2,1s,same.exr", "--external", "B,2,1s,other.exr"]
    message = run(*BRIEF, *externals).stderr
    assert "other.exr is of another scene" in message and "same.exr" not in message


def test_a_longer_reference_in_the_folder_keeps_its_goal():
    Path("s").mkdir()
    file = Path("s/reference.exr")
    endless = ["reference", *SMALL, "--spp", 10**8, "--checkpoint", "1ms", "-o", file]
    interrupt(signal.SIGTERM, file, *endless)
    before = file.read_bytes()
    run(*BRIEF, "--reference-spp", 2)
    assert file.read_bytes() == before


def test_an_unfinished_reference_is_continued_only_if_asked():
    endless = ["reference", *SMALL, "--spp", 10**8, "--checkpoint", "1ms", "-o", "r.exr"]
    interrupt(signal.SIGTERM, "r.exr", *endless)
    before, count = Path("r.exr").read_bytes(), spp("r.exr")
    assert "unfinished" in run(*BRIEF, "--reference", "r.exr", timeout=20).stderr
    assert Path("r.exr").read_bytes() == before
    run(*BRIEF, "--reference", "r.exr", "--reference-spp", count + 8)
    assert spp("r.exr") == count + 8


def test_a_study_finishes_the_reference_that_it_began():
    def stop(_):
        raise KeyboardInterrupt

    options = {"resolution": (16, 16), "methods": "path", "spp": 8, "seeds": 1}
    options |= {"reference": "r.exr", "output": "s"}
    with pytest.raises(KeyboardInterrupt):
        delray.study(BOX, progress=stop, **options)
    assert spp("r.exr") < 128
    delray.study(BOX, **options)
    assert spp("r.exr") == 128


def test_a_checkpoint_outlasts_a_shorter_study():
    words = [*STUDY, "--methods", "path", "--seeds", 1, "--reference-spp", 16]
    checkpoint = Path("s/snapshots/seed-0/path.unfinished.exr")
    interrupt(signal.SIGTERM, "s/snapshots/seed-0/path-3spp.exr", *words, "--spp", "3,100000000")
    before = checkpoint.read_bytes()
    run(*words, "--spp", 2)
    assert checkpoint.read_bytes() == before
    assert "--restart" in refusal("render", *SMALL, "-o", checkpoint)


def test_an_external_image_is_an_input():
    run(*BRIEF)
    before = contents("s/snapshots/seed-0")
    own = "Own,2,1s,s/snapshots/seed-0/l2-2spp.exr"
    assert "is an input" in refusal(*BRIEF, "--external", own, "--restart", status=2)
    assert contents("s/snapshots/seed-0") == before


def test_a_changed_mask_is_noticed():
    words = [*STUDY, "--methods", "path,box:2:mask=mask.png", "--spp", 2, "--seeds", 1]
    delray.write_image("mask.png", np.ones((20, 24)))
    run(*words)
    [blurred], plain = Path("s").rglob("box*.exr"), Path("s/snapshots/seed-0/path-2spp.exr")
    untouched = plain.read_bytes()
    assert not np.array_equal(color(blurred), color(plain))
    delray.write_image("mask.png", np.zeros((20, 24)))
    assert "mask" in run(*words, "--collect").stderr and methods() == ["path"]
    run(*words)
    assert np.array_equal(color(blurred), color(plain)) and plain.read_bytes() == untouched


@pytest.mark.parametrize("key", ["version", "settings/build"])
def test_images_of_another_build_are_rendered_again(key):
    run(*BRIEF)
    image = Path("s/snapshots/seed-1/l2-2spp.exr")
    set_header(image, key, "other")
    stale = image.read_bytes()
    assert "another build" in run(*BRIEF, "--collect").stderr and len(images()) == 7
    run(*BRIEF)
    assert image.read_bytes() != stale and len(images()) == 8

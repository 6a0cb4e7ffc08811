"""Frames of delray 0.1 are mixed with new samples only where the scene's picture is unchanged."""

import shutil
from pathlib import Path

import delray
import OpenEXR
import pytest
from program import SMALL, contents, header, refusal, run, spp

pytestmark = pytest.mark.usefixtures("scratch")

RULES = "settings/rules"
OUTDATED = "is from delray 0.1"
# Glass with a bump, whose tilted normals 0.1 traced differently.
BUMP = '{"type": "dielectric", "bump": {"type": "bitmap", "file": "%s", "scale": 9}}'
GRAIN = SMALL[0].parent / "textures/grain.png"
REVISED = [*SMALL, "--set", f"primitives.ball.bsdf={BUMP % GRAIN}"]
STUDY = ["study", *REVISED, "--spp", 1, "--seeds", 1, "--methods", "path", "-o", "s"]


def make_old(*paths):
    for path in paths:
        with OpenEXR.File(str(path), separate_channels=True) as file:
            del file.header()[f"delray/{RULES}"]
            file.write(str(path))


def study_images():
    return list(Path("s/snapshots").glob("*/*.exr"))


def test_an_unchanged_scene_goes_on_from_old_samples():
    run("render", *SMALL, "--spp", 2, "-o", "old.exr")
    run("render", *SMALL, "--samples", "2:4", "-o", "new.exr")
    make_old("old.exr")
    assert OUTDATED not in run("compare", "old.exr", "new.exr").stderr
    run("merge", "old.exr", "new.exr", "-o", "merged.exr")
    run("render", *SMALL, "--spp", 4, "-o", "old.exr", "--resume")
    for name in ("merged.exr", "old.exr"):
        assert (spp(name), header(name, RULES)) == (4, "0.1")


@pytest.mark.parametrize("command", ["render", "reference"])
def test_a_revised_scene_mixes_only_samples_of_one_release(command):
    for name, samples in {"a.exr": "0:16", "b.exr": "16:32"}.items():
        run(command, *REVISED, "--samples", samples, "-o", name)
        shutil.copy(name, f"old-{name}")
        make_old(f"old-{name}")
    resume = [command, *REVISED, "--spp", 24, "--resume", "-o"]

    before = contents()
    assert f"old-a.exr {OUTDATED}" in refusal(*resume, "old-a.exr")
    assert f"old-a.exr {OUTDATED}" in refusal("merge", "old-a.exr", "b.exr", "-o", "x.exr")
    assert f"old-b.exr {OUTDATED}" in refusal("merge", "a.exr", "old-b.exr", "-o", "x.exr")
    assert contents() == before
    assert f"old-b.exr {OUTDATED}" in run("compare", "a.exr", "old-b.exr").stderr

    run("merge", "old-a.exr", "old-b.exr", "-o", "old.exr")
    assert header("old.exr", RULES) is None
    run("merge", "a.exr", "b.exr", "-o", "new.exr")
    run(*resume, "a.exr")
    assert header("new.exr", RULES) == header("a.exr", RULES) == "0.2"


def test_new_samples_do_not_stand_for_those_of_an_outdated_reference():
    for name in ("new.exr", "old.exr"):
        run("reference", *REVISED, "--spp", 16, "-o", name)
    make_old("old.exr")
    assert "--restart" in refusal("merge", "new.exr", "-o", "old.exr")


def test_a_reference_without_raw_layers_is_reused_only_if_unchanged():
    def old_reference(scene, name):
        command = ["reference", *scene, "--spp", 16, "--layers", "color", "-o", name]
        run(*command)
        make_old(name)
        return command

    run(*old_reference(SMALL, "same.exr"))
    assert header("same.exr", RULES) is None
    command = old_reference(REVISED, "revised.exr")
    assert OUTDATED in refusal(*command)
    run(*command, "--restart")
    assert header("revised.exr", RULES) == "0.2"


def test_a_study_replaces_an_outdated_reference_only_on_restart():
    stderr = run(*STUDY).stderr
    assert OUTDATED not in stderr
    assert "another scene" not in stderr
    assert {header(image, RULES) for image in study_images()} == {"0.2"}

    make_old("s/reference.exr")
    old = Path("s/reference.exr").read_bytes()
    for more in ([], ["--collect"]):
        assert OUTDATED in refusal(*STUDY, *more)
    make_old(*study_images())
    assert OUTDATED not in run(*STUDY, "--collect").stderr

    run(*STUDY, "--restart")
    assert header("s/reference.exr", RULES) == "0.2"
    assert Path("s/reference-1.exr").read_bytes() == old
    assert OUTDATED in refusal(*STUDY, "--reference", "s/reference-1.exr", "--restart")


def test_a_python_frame_records_its_rules():
    delray.render(SMALL[0], resolution=(8, 8), spp=1).save("a.exr")
    assert delray.read_frame("a.exr").settings["rules"] == "0.1"

"""No slip of the hand loses samples or an input."""

import os
import re
import resource
import shutil
import signal
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import delray
import numpy as np
import pytest
from program import (
    BOX,
    ROOT,
    SMALL,
    channels,
    contents,
    header,
    interrupt,
    refusal,
    run,
    set_header,
    spp,
    start,
    wait_until,
)

pytestmark = pytest.mark.usefixtures("scratch")

ENDLESS = [*SMALL, "--spp", 10**8, "--checkpoint", "1ms"]
# Each ends with the option that names the file. a.exr is a short render.
WRITERS = {
    "render": ["render", *SMALL, "--spp", 1, "-o"],
    "second output": ["render", *SMALL, "--spp", 1, "-o", "first.exr", "-o"],
    "other reference": ["reference", *SMALL, "--spp", 8, "--seed", 1, "-o"],
    "merge": ["merge", "a.exr", "-o"],
    "blur": ["blur", "a.exr", "--blur", "box:1", "-o"],
    "reconstruct": ["reconstruct", "a.exr", "-o"],
    "stats": ["render", *SMALL, "--spp", 1, "-o", "b.exr", "--stats"],
}


def make(kind, name="x.exr"):
    if kind == "checkpoint":
        interrupt(signal.SIGTERM, name, "render", *ENDLESS, "--seed", 5, "-o", name)
    elif kind == "reference":
        run("reference", *SMALL, "--spp", 32, "-o", name)
    elif kind == "reference without layers":
        run("reference", *SMALL, "--spp", 32, "-o", name, "--layers", "color")
    else:
        run("render", *SMALL, "--spp", 1, "-o", name)
    if kind == "long":
        set_header(name, "seconds/render", "61")
    if kind == "read-only":
        os.chmod(name, 0o444)


@pytest.mark.parametrize("kind", ["reference", "reference without layers", "checkpoint"])
@pytest.mark.parametrize("writer", WRITERS)
def test_samples_are_lost_only_with_restart(kind, writer):
    make(kind)
    make("short", "a.exr")
    before = contents()
    assert "--restart" in refusal(*WRITERS[writer], "x.exr")
    assert contents() == before
    run(*WRITERS[writer], "x.exr", "--restart")
    assert Path("x.exr").read_bytes() != before[Path("x.exr")]


@pytest.mark.parametrize("writer", WRITERS)
def test_a_read_only_file_stays(writer):
    make("read-only")
    make("short", "a.exr")
    before = contents()
    assert "read-only" in refusal(*WRITERS[writer], "x.exr")
    assert "read-only" in refusal(*WRITERS[writer], "x.exr", "--restart")
    assert contents() == before


@pytest.mark.parametrize("kind", ["reference", "checkpoint"])
def test_python_saves_under_the_same_rules(kind):
    make(kind)
    before = contents()
    frame = delray.render(BOX, resolution=(24, 20), spp=1)
    writers = [frame.save, partial(delray.write_image, image=frame.image)]
    for write in writers:
        with pytest.raises(delray.Error, match="restart"):
            write("x.exr")
    assert contents() == before
    delray.read_frame("x.exr").save("x.exr")
    frame.save("x.exr", restart=True)
    assert spp("x.exr") == 1


def test_a_reference_goes_on_from_itself():
    words = ["reference", *SMALL, "-o", "r.exr"]
    run(*words, "--spp", 64)
    layers = channels("r.exr")
    assert "from the 64 spp" in run(*words, "--spp", 32).stderr
    assert np.array_equal(channels("r.exr")["primal.G"], layers["primal.G"])
    run(*words, "--target-error", 1)
    assert spp("r.exr") >= 64
    run(*words, "--spp", 8, "--restart")
    assert spp("r.exr") == 8


@pytest.mark.parametrize("output", ["r.exr", "r.pfm"])
def test_a_stopped_reference_goes_on_by_itself(output):
    saved = output if output == "r.exr" else "r.pfm.checkpoint.exr"
    interrupt(signal.SIGTERM, saved, "reference", *ENDLESS, "-o", output)
    count = spp(saved)
    result = run("reference", *SMALL, "--spp", count + 8, "-o", output)
    assert f"from the {count} spp" in result.stderr
    assert os.listdir() == [output]


@pytest.mark.parametrize(
    "words",
    [
        ["reference", *SMALL, "--spp", 40, "--resume", "--layers", "color"],
        ["merge", "copy.exr", "--layers", "color"],
        ["reconstruct", "copy.exr", "--method", "l1"],
        ["blur", "copy.exr", "--blur", "box:1"],
    ],
)
def test_a_reference_keeps_its_layers_and_its_image(words):
    make("reference")
    shutil.copy("x.exr", "copy.exr")
    before = contents()
    assert "holds a reference of 32 spp" in refusal(*words, "-o", "x.exr")
    assert contents() == before


def test_a_reference_without_layers_that_is_done_can_be_asked_for_again():
    make("reference without layers")
    words = ["reference", *SMALL, "--layers", "color", "-o", "x.exr"]
    run(*words, "--spp", 16, "-o", "x.png")
    assert spp("x.exr") == 32 and Path("x.png").exists()
    assert "no raw layers" in refusal(*words, "--spp", 64)


def test_what_keeps_the_samples_is_not_hindered():
    for name, samples in {"a.exr": "0:16", "b.exr": "16:32"}.items():
        run("reference", *SMALL, "--samples", samples, "-o", name)
        set_header(name, "seconds/render", "100")
    for method in ("l1", "l2"):
        run("merge", "a.exr", "b.exr", "-o", "sum.exr")
        run("reconstruct", "sum.exr", "--method", method, "-o", "image.exr")
    run("merge", "a.exr", "b.exr", "-o", "a.exr")
    run("reference", *SMALL, "--spp", 40, "-o", "a.exr", "--checkpoint", "0.001ms")
    assert sorted(os.listdir()) == ["a.exr", "b.exr", "image.exr", "sum.exr"]


@pytest.mark.parametrize("writer", WRITERS)
def test_a_long_render_is_moved_aside(writer):
    make("long")
    make("short", "a.exr")
    Path("x-1.exr").write_text("taken")
    old = Path("x.exr").read_bytes()
    assert "moved to x-2.exr" in run(*WRITERS[writer], "x.exr").stderr
    run(*WRITERS[writer], "x.exr")
    assert Path("x-2.exr").read_bytes() == old
    assert Path("x-1.exr").read_text() == "taken" and not Path("x-3.exr").exists()


def test_a_picture_that_is_all_that_is_left_is_moved_aside():
    interrupt(signal.SIGTERM, "a.png.checkpoint.exr", "render", *ENDLESS, "-o", "a.png")
    set_header("a.png.checkpoint.exr", "seconds/render", "61")
    run("render", *SMALL, "--spp", 1, "-o", "a.png", "--resume")
    run("reference", *SMALL, "--spp", 8, "-o", "b.pfm")
    before = contents()
    for _ in range(2):
        run("render", *SMALL, "--spp", 1, "-o", "a.png", "-o", "b.pfm")
    assert sorted(os.listdir()) == ["a-1.png", "a.png", "b-1.pfm", "b.pfm"]
    assert Path("a-1.png").read_bytes() == before[Path("a.png")]
    assert delray.read_image("a-1.png").shape == delray.read_image("b-1.pfm").shape == (20, 24, 3)


def test_a_frame_of_a_later_version_is_moved_aside():
    make("short")
    set_header("x.exr", "format", "99")
    make("short")
    assert header("x-1.exr", "format") == "99"


@pytest.mark.parametrize(
    "words",
    [
        ["render", "still-life.json", "-o", "textures/grain.png"],
        ["render", "still-life.json", "--stats", "models/knot.obj"],
        ["render", "still-life.json", "-o", "link.png", "--restart"],
        ["render", "arcade.json", "--stats", "models/arch.mtl"],
        ["render", "models/arch.obj", "--stats", "models/arch.mtl"],
        ["reference", "box.json", "--stats", "box.json", "-o", "r.exr"],
        ["render", "box.json", "--blur", "box:1:mask=mse.png", "-o", "mse.png"],
        ["merge", "a.exr", "--blur", "box:1:mask=mse.png", "-o", "mse.png"],
        ["blur", "a.exr", "--blur", "box:1:mask=mse.png", "-o", "mse.png"],
        ["compare", "mse.png", "a.exr", "--maps", "."],
    ],
)
def test_no_output_replaces_an_input(words):
    shutil.copytree(ROOT / "scenes", ".", dirs_exist_ok=True)
    Path("link.png").symlink_to("textures/grain.png")
    run("render", *SMALL, "--spp", 1, "-o", "a.exr", "-o", "mse.png")
    if words[0] in ("render", "reference"):
        words = [*words, *SMALL[1:], "--spp", 1]
    before = contents()
    assert "is an input" in refusal(*words, status=2)
    assert contents() == before


def test_a_frame_is_not_saved_over_what_it_was_rendered_from():
    shutil.copytree(ROOT / "scenes", ".", dirs_exist_ok=True)
    before = contents()
    frame = delray.render("still-life.json", resolution=(8, 8), spp=1)
    with pytest.raises(delray.UsageError, match="is an input"):
        frame.save("textures/grain.png", restart=True)
    assert contents() == before


def test_a_log_is_not_replaced():
    Path("log").write_text("earlier\n")
    Path("link").symlink_to("/proc/self/fd/1")
    with open("log", "a") as log:
        words = ["delray", "render", *SMALL, "--spp", "1", "-o", "a.png", "--stats", "link"]
        assert subprocess.run(words, stdout=log).returncode == 1
    assert Path("log").read_text() == "earlier\n"


def test_a_default_name_passes_over_an_input():
    run("render", *SMALL, "--spp", 1)
    before = Path("box.png").read_bytes()
    run("render", *SMALL, "--spp", 1, "--set", f'bsdfs.white.albedo="{Path.cwd()}/box.png"')
    assert Path("box.png").read_bytes() == before and Path("box-1.png").exists()


def test_a_link_stays_and_its_file_keeps_its_permissions():
    Path("store").mkdir()
    Path("a.exr").symlink_to("store/frame.exr")
    run("render", *SMALL, "--spp", 1, "-o", "a.exr")
    os.chmod("store/frame.exr", 0o600)
    run("render", *SMALL, "--spp", 2, "-o", "a.exr")
    assert Path("a.exr").is_symlink() and spp("store/frame.exr") == 2
    assert stat.S_IMODE(os.stat("a.exr").st_mode) == 0o600
    Path("loop.exr").symlink_to("loop.exr")
    assert "cannot write loop.exr" in refusal("render", *SMALL, "-o", "loop.exr")


def test_threads_that_save_to_one_name_leave_one_whole_frame():
    frames = [delray.render(BOX, resolution=(side, side), spp=1) for side in (64, 96)]
    with ThreadPoolExecutor(2) as pool:
        for _ in range(50):
            list(pool.map(lambda frame: frame.save("a.exr"), frames))
            image = delray.read_frame("a.exr").image
            assert any(np.array_equal(image, frame.image) for frame in frames)
    assert os.listdir() == ["a.exr"]


def test_a_second_writer_is_refused_while_a_render_runs():
    make("short", "a.exr")
    Path("link.exr").symlink_to("x.exr")
    first = start("render", *ENDLESS, "-o", "x.exr")
    try:
        wait_until(Path("x.exr").exists)
        for words in WRITERS.values():
            assert "another run" in refusal(*words, "link.exr", "--restart")
    finally:
        first.kill()
        first.communicate()
    run("render", *SMALL, "--spp", 1, "-o", "x.exr", "--restart")
    assert sorted(os.listdir()) == ["a.exr", "link.exr", "x.exr"]


def render_while(sabotage, **options):
    """The message of a render whose first pass is followed by `sabotage`."""
    pending = [sabotage]

    def progress(_):
        if pending:
            pending.pop()()

    with pytest.raises(delray.Error) as caught:
        delray.render(BOX, resolution=(24, 20), spp=4, progress=progress, **options)
    return str(caught.value)


@pytest.mark.parametrize("lost", ["frame.exr", "picture.png"])
def test_one_failed_write_spoils_no_other(lost):
    Path("gone").mkdir()
    outputs = [f"gone/{lost}", "b.pfm"]
    message = render_while(partial(shutil.rmtree, "gone"), output=outputs, stats="stats.json")
    assert f"cannot write gone/{lost}" in message
    assert Path("b.pfm").exists() and Path("stats.json").exists()
    rescued = re.search(r"saved in (\S+\.exr)", message)[1]
    assert delray.merge([rescued]).spp == 4


def test_a_reference_that_appears_at_the_output_stays():
    make("reference", "r.exr")
    message = render_while(partial(shutil.copy, "r.exr", "a.exr"), output="a.exr")
    assert (spp("a.exr"), spp("a-rescued.exr")) == (32, 4) and "a-rescued.exr" in message


def test_a_stopped_render_whose_folder_is_gone_saves_elsewhere(scratch):
    for folder in ("gone", "temporary"):
        Path(folder).mkdir()
    process = subprocess.Popen(
        ["delray", "render", *map(str, ENDLESS), "-o", "a.exr", "--quiet"],
        cwd="gone",
        env=os.environ | {"TMPDIR": str(scratch / "temporary")},
        stderr=subprocess.PIPE,
        text=True,
    )
    wait_until(Path("gone/a.exr").exists)
    process.send_signal(signal.SIGSTOP)
    wait_until(lambda: shutil.rmtree("gone", ignore_errors=True) or not Path("gone").exists())
    process.send_signal(signal.SIGTERM)
    process.send_signal(signal.SIGCONT)
    rescued = re.search(r"saved in (\S+\.exr)", process.communicate()[1])[1]
    assert Path(rescued).is_relative_to(scratch / "temporary") and spp(rescued) > 0


@pytest.mark.parametrize("writer", ["render", "other reference", "merge", "blur", "reconstruct"])
def test_a_limit_on_file_sizes_is_found_first(writer):
    make("short", "a.exr")
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (50_000, 50_000))
    words = [2**32 if word in (1, 8) else word for word in WRITERS[writer]]
    result = run(*words, "b.exr", "-o", "b.png", status=1, preexec_fn=limit, timeout=20)
    assert "ulimit -f" in result.stderr
    assert os.listdir() == ["a.exr"]


def test_a_picture_that_fits_is_rendered_without_checkpoints():
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (50_000, 50_000))
    result = run("render", *SMALL, "--spp", 1, "-o", "a.png", preexec_fn=limit)
    assert "checkpoints will fail" in result.stderr and os.listdir() == ["a.png"]

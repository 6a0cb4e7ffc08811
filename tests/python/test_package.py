"""The Python package against the command line."""

import _thread
import csv
import gc
import json
import pickle
import threading
import tomllib
from pathlib import Path

import delray
import numpy as np
import pytest
from program import BOX, ROOT, SMALL, assert_same_frames, color, refusal, run, spp

pytestmark = pytest.mark.usefixtures("scratch")


def small(function=delray.render, **options):
    return function(BOX, resolution=(24, 20), **options)


def test_the_version_is_the_projects():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert delray.__version__ == project["version"]


def test_keywords_follow_the_flags():
    words = ["--samples", "2:6", "--seed", 4, "--crop", "1,2,20,9", "--reconstruct", "l1"]
    words += ["--set", "camera.fov=30", "--blur", "box:1", "--blur", "stack:2"]
    run("render", *SMALL, *words, "-o", "cli.exr")
    frame = small(
        samples=range(2, 6),
        seed=np.int64(4),
        crop=(1, 2, 20, 9),
        reconstruct="l1",
        set={"camera.fov": np.float32(30)},
        blur=["box:1", "stack:2"],
        output=[Path("python.exr"), "python.png"],
        threads=1,
    )
    assert np.array_equal(frame.image, color("cli.exr"))
    assert_same_frames("python.exr", "cli.exr")
    assert (frame.spp, frame.seed, frame.samples, frame.window) == (4, 4, [(2, 6)], (1, 2, 20, 9))
    assert frame._repr_png_() == Path("python.png").read_bytes()


def test_layers_are_views_that_outlive_the_frame(scratch):
    frame = small(spp=2)
    assert list(scratch.iterdir()) == []
    image, depth, copy = frame.image, frame["Z"], frame.image.copy()
    assert (image.shape, image.dtype, depth.shape) == ((20, 24, 3), np.float32, (20, 24))
    assert np.shares_memory(image, np.asarray(frame))
    assert np.array_equal(pickle.loads(pickle.dumps(frame))["dx"], frame["dx"])
    del frame
    gc.collect()
    small(spp=1)
    assert np.array_equal(image, copy)


def test_a_dict_is_a_scene(scratch):
    path = delray.SCENES / "still-life.json"
    scene = json.loads(path.read_text())
    scene["camera"]["transform"]["up"] = np.array([0, 1, 0])
    options = {"spp": 1, "resolution": "16x9", "integrator": "path"}
    expected = delray.render(path, **options).image
    assert np.array_equal(delray.render(scene, folder=delray.SCENES, **options).image, expected)
    with pytest.raises(delray.Error, match=r"<scene>.*cannot find the file"):
        delray.render(scene)
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize(
    ("options", "words", "kind"),
    [
        ({"spp": 0}, ["--spp", 0], delray.UsageError),
        ({"spp": 1.5}, ["--spp", 1.5], delray.UsageError),
        ({"reconstruct": "l3"}, ["--reconstruct", "l3"], delray.UsageError),
        ({"set": {"camera.fvo": 1}}, ["--set", "camera.fvo=1"], delray.UsageError),
        ({"output": "missing/a.exr"}, ["-o", "missing/a.exr"], delray.Error),
    ],
)
def test_errors_have_the_command_lines_messages(options, words, kind):
    with pytest.raises(kind) as caught:
        delray.render(BOX, **options)
    status = 2 if kind is delray.UsageError else 1
    assert refusal("render", BOX, *words, status=status) == f"delray: {caught.value}\n"


@pytest.mark.parametrize("options", [{"sp": 4}, {"resume": "no"}, {"spp": True}, {"threads": -1}])
def test_wrong_keywords_are_refused(options):
    with pytest.raises(delray.UsageError, match=next(iter(options))):
        small(**options)


def test_other_threads_run_and_ctrl_c_saves():
    begun = threading.Event()
    thread = threading.Thread(target=lambda: begun.wait() and _thread.interrupt_main())
    thread.start()
    with pytest.raises(KeyboardInterrupt):
        small(spp=10**9, output="a.exr", progress=lambda progress: begun.set())
    thread.join()
    saved = spp("a.exr")
    assert small(spp=saved + 2, output="a.exr", resume=True).samples == [(0, saved + 2)]


def test_progress_runs_to_the_end():
    seen = []
    small(spp=200, progress=seen.append)
    assert len(seen) > 1
    assert (seen[-1].spp, seen[-1].fraction) == (200, 1)


def test_references_merge():
    whole = small(delray.reference, spp=32)
    assert whole["standard_error"].shape == (20, 24, 3)
    for begin in (0, 16):
        small(delray.reference, samples=(begin, begin + 16), output=f"{begin}.exr")
    assert delray.merge(Path().glob("*.exr")).relmse == pytest.approx(whole.relmse, rel=1e-3)


def test_reconstruct_takes_a_frame_a_file_or_arrays():
    frame = small(spp=4, reconstruct="none", output="a.exr")
    before = frame.image.copy()
    run("reconstruct", "a.exr", "--method", "filtered", "-o", "b.exr")
    arrays = {name: np.asfortranarray(layer, np.float64) for name, layer in frame.layers.items()}
    for source in (frame, "a.exr", arrays):
        assert np.array_equal(delray.reconstruct(source, "filtered", spp=4), color("b.exr"))
    assert np.array_equal(frame.image, before)
    with pytest.raises(delray.Error, match="dx is 3x20"):
        delray.reconstruct(arrays | {"dx": arrays["dx"][:, :3]}, "l2")


@pytest.mark.parametrize("integrator", ["gradient", "path"])
def test_reconstruct_has_the_commands_default(integrator):
    frame = small(spp=4, integrator=integrator, output="a.exr")
    run("reconstruct", "a.exr", "-o", "b.exr")
    assert np.array_equal(delray.reconstruct(frame), color("b.exr"))


def test_blur_takes_any_stride_and_float_type():
    image = np.random.default_rng(1).random((31, 45, 3)).astype(np.float16).astype(np.float32)
    delray.write_image("in.exr", image)
    run("blur", "in.exr", "--blur", "stack:5", "-o", "out.exr")
    expected = color("out.exr")
    assert np.array_equal(delray.read_image("out.exr"), expected)
    sources = [image, image.astype(">f8"), image.astype(np.float16), np.asfortranarray(image)]
    sources += [image[::-1].copy()[::-1], image.repeat(2, axis=1)[:, ::2], image.tolist()]
    for source in sources:
        np.testing.assert_allclose(delray.blur(source, "stack:5"), expected, rtol=1e-5)
    np.testing.assert_allclose(delray.blur(image[..., 1], "stack:5"), expected[..., 1], rtol=1e-5)
    for out in (np.empty_like(image), np.empty(image.shape), image):
        assert delray.blur(image, "stack:5", out=out) is out
        np.testing.assert_allclose(out, expected, rtol=1e-5)
    for wrong in (np.zeros((4, 4, 3), np.uint8), np.zeros((3, 9, 9)), np.zeros((0, 4, 3))):
        with pytest.raises(delray.UsageError, match="an image"):
            delray.blur(wrong, "box:1")


def test_blur_of_a_frame_knows_its_objects():
    blurs = ["box:2:object=ball", "gaussian:1"]
    sharp = small(spp=2, blur="box:0:object=ball")
    np.testing.assert_allclose(delray.blur(sharp, blurs), small(spp=2, blur=blurs).image, 1e-5)


def test_compare_takes_frames_files_and_arrays():
    test, truth = small(spp=2, output="a.exr"), small(delray.reference, spp=16, output="r.exr")
    expected = json.loads(run("compare", "a.exr", "r.exr", "--json").stdout)
    for pair in ((test, truth), ("a.exr", Path("r.exr")), (test.image.astype(float), truth)):
        scores = delray.compare(*pair)
        for name in ("relmse", "relmse_corrected", "mse", "psnr", "ssim", "flip"):
            assert scores[name] == pytest.approx(expected[name], rel=1e-5)
    with pytest.raises(delray.Error, match="24x19"):
        delray.compare(test.image[1:], truth)


@pytest.mark.parametrize(
    ("options", "doubt"),
    [
        ({"reconstruct": "l2"}, None),
        ({"reconstruct": "l2", "set": "camera.fov=30"}, "different scenes"),
        ({"reconstruct": "fused"}, "reconstructed by fused"),
        ({"reconstruct": "l2", "blur": "box:1"}, "blurred"),
        ({"reconstruct": "l2", "seed": 0}, "share samples"),
    ],
)
def test_compare_says_what_is_wrong_with_a_reference(options, doubt, caplog):
    test = small(spp=2, output="a.exr")
    delray.compare(test, small(spp=4, output="r.exr", **{"seed": 1} | options))
    for message in (caplog.text, run("compare", "a.exr", "r.exr").stderr):
        assert doubt in message if doubt else message == ""


def test_a_study_returns_the_rows_of_its_csv():
    options = {"methods": ["path", "l2"], "spp": [2, 4], "seeds": 2, "reference_spp": 16}
    rows = small(delray.study, output="study", **options)
    with open("study/results.csv") as file:
        saved = list(csv.DictReader(file))
    assert len(rows) == 8
    for row, line in zip(rows, saved, strict=True):
        assert (row["method"], row["spp"]) == (line["method"], int(line["spp"]))
        assert row["relmse"] == pytest.approx(float(line["relmse"]))

"""delray.load, and what a loaded scene answers."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import delray
import numpy as np
import pytest

RAW = {"spp": 8, "reconstruct": "none", "integrator": "path"}


def look(position, target):
    return {"camera.transform": {"position": position, "look_at": target, "up": [0, 1, 0]}}


def table(at=(0, 0, 0), size=1.0, camera=None):
    """A ball and a cube on a floor, under a lamp."""

    def shape(name, kind, position, scale, **keys):
        place = np.add(at, np.multiply(position, size))
        transform = {"position": place, "scale": scale * size}
        return {"name": name, "type": kind, "transform": transform, **keys}

    return {
        "camera": {"resolution": [40, 30], "fov": 50, **(camera or {})},
        "media": [{"name": "ink", "type": "homogeneous", "sigma_a": [0.1, 0.3, 0.6]}],
        "primitives": [
            shape("floor", "quad", (0, 0, 0), 8),
            shape("ball", "sphere", (1, 0.5, 0), 0.5, bsdf={"type": "dielectric"}),
            shape("block", "cube", (-1, 0.25, 0), 0.5, bsdf={"type": "plastic", "albedo": 0.4}),
            shape("lamp", "sphere", (0, 4, 1), 0.5, emission=20),
        ],
    }


def assert_same_picture(ours, fresh, other_seed):
    """Rounding sends a few paths another way, which is far less than another seed does."""
    assert np.abs(ours.image - fresh.image).mean() < 0.05 * (
        np.abs(other_seed.image - fresh.image).mean()
    )
    assert np.median(np.abs(ours["Z"] - fresh["Z"])) <= 1e-5 * fresh["Z"].max()


def check_view(scene, source, changes):
    fresh, other = (delray.render(source, set=changes, seed=seed, **RAW) for seed in (0, 1))
    assert_same_picture(delray.render(scene, set=changes, **RAW), fresh, other)


def test_a_loaded_scene_renders_as_its_file_does():
    path, small = delray.SCENES / "still-life.json", {"resolution": (48, 27), "spp": 4}
    assert np.array_equal(
        delray.render(delray.load(path), **small).image, delray.render(path, **small).image
    )


@pytest.mark.parametrize(
    ("at", "size"), [((0, 0, 0), 1), ((4e6, -7e6, 1e3), 1), ((3e9, 0, 0), 0.1), ((0, 0, 0), 1e-13)]
)
@pytest.mark.parametrize("begins_near", [True, False])
def test_a_moved_camera_sees_what_a_fresh_load_does(at, size, begins_near):
    def point(*offset):
        return np.add(at, np.multiply(offset, size))

    first = {"transform": look(point(0, 2, 5), point(0, 0, 0))["camera.transform"]}
    source = table(at, size, first if begins_near else None)
    scene = delray.load(source)
    for eye in [(4, 1, 1), (-2, 3, -2)]:
        check_view(scene, source, look(point(*eye), point(0, 0.3, 0)))


def test_a_camera_may_go_from_one_end_of_a_wide_scene_to_the_other():
    far = np.array([1e7, 0, 0])
    source = table(camera={"transform": {"position": [0, 2, 5], "look_at": 0}})
    source["primitives"] += table(far)["primitives"]
    scene = delray.load(source)
    there = look(np.add(far, [0, 2, 4]), far)
    before = delray.render(scene, set=there, **RAW)
    for changes in [there, look([3, 1, 3], 0), look(np.add(far, [50, 30, 4]), far)]:
        check_view(scene, source, changes)
    assert np.array_equal(delray.render(scene, set=there, **RAW).image, before.image)


@pytest.mark.parametrize(
    "changes",
    [
        {"camera.medium": "ink"},
        look([1, 0.5, 0.1], [-1, 0.3, 0]),  # inside the glass
        {"camera.type": "thinlens", "camera.aperture_size": 0.2, "camera.focus_pivot": "block"},
        {"camera.reconstruction_filter": "box", "camera.resolution": [24, 40]},
        {"primitives.lamp.emission": 3},
    ],
)
def test_every_change_takes_effect_and_none_stays(changes):
    source = table(camera={"transform": {"position": [0, 2, 5], "look_at": 0}})
    scene = delray.load(source)
    before = delray.render(scene, **RAW)
    check_view(scene, source, changes)
    assert np.array_equal(delray.render(scene, **RAW).image, before.image)


def test_views_need_no_file_and_no_working_directory(tmp_path, monkeypatch):
    shutil.copytree(delray.SCENES, tmp_path / "copy")
    monkeypatch.chdir(tmp_path)
    scene = delray.load("copy/still-life.json", resolution=(32, 18))
    monkeypatch.chdir(tmp_path / "copy")
    delray.render(scene, set={"integrator.max_bounces": 2}, spp=1)
    with pytest.raises(delray.Error, match="input"):
        delray.render(scene, spp=1, stats="still-life.json")

    monkeypatch.chdir(tmp_path)
    shutil.rmtree("copy")
    changes = {"camera.fov": 25, "renderer.spp": 3}
    assert delray.render(scene, set=changes).spp == 3
    assert delray.reference(scene, set=changes, spp=16).relmse > 0
    assert len(delray.study(scene, set=changes, methods=["l2"], spp=[2], seeds=1)) == 1


def test_frames_of_a_loaded_scene_join_those_of_its_file(tmp_path):
    path, changes = delray.SCENES / "box.json", {"camera.transform.position": [0.1, 0.9, 3]}
    scene = delray.load(path, resolution=(16, 16))
    a, b, c = (tmp_path / f"{name}.exr" for name in "abc")
    delray.render(path, resolution=(16, 16), set=changes, samples=(0, 2), output=a)
    delray.render(scene, set=changes, samples=(2, 4), output=b)
    delray.render(scene, samples=(4, 6), output=c)
    assert delray.merge([a, b]).spp == 4
    with pytest.raises(delray.Error, match="--set"):
        delray.merge([a, c])


def test_a_model_is_framed_anew_for_a_wide_picture(tmp_path):
    model = tmp_path / "spire.obj"
    model.write_text("v -1 0 0\nv 1 0 0\nv 0 6 0\nv 0 0 1\nf 1 2 3\nf 1 4 3\nf 4 2 3\n")
    wide = {"resolution": (90, 20), **RAW}
    loaded, fresh = delray.render(delray.load(model), **wide), delray.render(model, **wide)
    assert np.allclose(loaded["Z"], fresh["Z"], rtol=1e-4)


def test_threads_may_share_a_scene():
    at = np.array([5e6, 0, 0])
    scene = delray.load(table(at))
    views = [look(np.add(at, [x, 2, 4]), at) for x in (-90, 0, 3, 200)] * 2

    def image(changes):
        return delray.render(scene, set=changes, **RAW).image

    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(image, views)), [image(view) for view in views])


def test_the_scene_describes_itself():
    at = np.array([4e6, 0, -9e6])
    source = table(at, camera={"transform": {"position": [1, 2, 3], "look_at": 0}})
    source["primitives"][2]["transform"]["rotation"] = [0, 45, 0]
    source["primitives"].append({"type": "point", "power": 1})
    scene = delray.load(source)
    assert scene.objects == ["floor", "ball", "block", "lamp", "primitives[4]"]
    assert np.allclose(scene.bounds - at, [[-4, 0, -4], [4, 4.5, 4]], atol=1e-8)
    half = 0.125**0.5
    block = [[-1 - half, 0, -half], [-1 + half, 0.5, half]]
    assert np.allclose(scene.bounds_of("block") - at, block, atol=1e-8)
    assert scene.bounds_of("primitives[4]") is None
    with pytest.raises(delray.UsageError, match='did you mean "ball"'):
        scene.bounds_of("bal")
    assert scene.camera["transform"]["position"] == [1, 2, 3]
    assert scene.camera["fov"] == 50
    assert delray.load({}).bounds is None


def test_the_camera_that_it_tells_takes_the_same_picture():
    mirrored = {"position": [1, 2, 5], "look_at": 0, "scale": [-1, 1, 1]}
    lens = {"type": "thinlens", "aperture_size": 0.1, "focus_distance": 4, "cateye": 0.02}
    blades = {"aperture": {"type": "blade", "blades": 3}, "medium": "ink", "tonemap": "pbrt"}
    source = table(camera={"transform": mirrored, **lens, **blades})
    scene = delray.load(source)
    fresh, other = (delray.render(source, seed=seed, **RAW) for seed in (0, 1))
    assert_same_picture(delray.render(scene, set={"camera": scene.camera}, **RAW), fresh, other)


@pytest.mark.parametrize(("at", "size"), [(0, 1), (6e7, 1), (0, 1e-13)])
def test_rays_find_the_first_surface(at, size):
    scene = delray.load(table(np.full(3, at), size))
    starts = np.array([[1, 3, 0], [-1, 1e8, 0], [3, 1, 3], [9, 1, 0]])
    hits = scene.intersect(at + size * starts, [0, -5, 0])
    assert list(hits.object) == ["ball", "block", "floor", None]
    assert np.allclose(hits.distance / size, [2, 1e8 - 0.5, 1, np.inf], rtol=0, atol=1e-4)
    points = [[1, 1, 0], [-1, 0.5, 0], [3, 0, 3]]
    assert np.allclose((hits.position[:3] - at) / size, points, atol=1e-4)
    assert np.allclose(hits.normal[:3], [0, 1, 0], atol=1e-4)
    assert np.isnan(hits.position[3]).all()


def test_rays_may_have_any_shape():
    scene = delray.load(table())
    one = scene.intersect([3, -2, 3], [0, 1, 0])
    assert (one.object, float(one.distance), one.normal[1]) == ("floor", pytest.approx(2), -1)
    assert scene.intersect([0, 2, 0], np.ones((5, 7, 3))).position.shape == (5, 7, 3)
    assert scene.intersect(np.empty((0, 3)), [0, 1, 0]).distance.shape == (0,)
    assert delray.load({}).intersect([0, 0, 0], [0, 1, 0]).object is None
    for origins, directions in [
        ([0, 0], [0, 1]),
        ([0, 0, 0], [0, 0, 0]),
        ([np.nan, 0, 0], [0, 1, 0]),
        (np.ones((2, 3)), np.ones((4, 3))),
    ]:
        with pytest.raises(delray.UsageError):
            scene.intersect(origins, directions)


def test_problems_and_notes_are_told_once(caplog):
    scene = delray.load({"camera": {"resolution": 4}, "renderer": {"output_buffers": [{}]}})
    assert len(caplog.records) == 2
    delray.render(scene, set={"camera.fov": 20}, spp=1)
    assert len(caplog.records) == 2
    with pytest.raises(delray.UsageError, match=r'--set camera\.fob: unknown key.*"fov"'):
        delray.render(scene, set={"camera.fob": 20})
    with pytest.raises(delray.Error, match=r"^<scene>:\d+: primitives\[0\]\.type"):
        delray.load({"primitives": [{"type": "qaud"}]})


def test_a_dict_goes_through_no_file(tmp_path):
    shutil.copytree(delray.SCENES, tmp_path, dirs_exist_ok=True)
    source = json.loads((tmp_path / "still-life.json").read_text())
    os.utime(tmp_path, (0, 0))
    delray.render(source, folder=tmp_path, resolution=(8, 8), spp=1)
    assert tmp_path.stat().st_mtime == 0

"""Renders each feature of the scene format with delray and with Tungsten, and compares them.

Needs NumPy and Pillow. Exits with 1 if any case differs by more than its noise explains.
"""

import argparse
import json
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Json = dict[str, Any]
Pixels = NDArray[Any]

WIDTH, HEIGHT, BLOCK = 48, 32, 8
MEAN_TOLERANCE, BLOCK_TOLERANCE = 0.01, 0.04
ROOT = Path(__file__).resolve().parents[2]
# See "Where delray differs from Tungsten" in docs/scene-format.md.
DELIBERATE = {"filter lanczos", "mixed with a mirror", "coincident lights"}

CHECKER = {"type": "checker", "on_color": [0.9, 0.6, 0.2], "off_color": 0.1, "res_u": 4, "res_v": 3}
CHECKED = {"type": "lambert", "albedo": CHECKER}
FLOOR = {"type": "quad", "bsdf": CHECKED, "transform": {"position": [0, -1.3, 0], "scale": 7}}
ABOVE = {"position": [-3, 3.5, 3], "scale": 1.5}
LAMP = {"type": "sphere", "emission": 5, "bsdf": {"type": "null"}, "transform": ABOVE}
TURNED = {"position": [0.2, 0, 0], "rotation": [35, 25, 15], "scale": 1.2}
VIEW = {"position": [0.5, 1.5, 4], "look_at": [0, -0.1, 0], "up": [0, 1, 0]}


def write_assets(folder: Path) -> None:
    random = np.random.default_rng(1)
    # Bright, since Tungsten truncates decoded colours to 8 bits.
    picture = Image.fromarray(random.integers(150, 256, (4, 5, 4), np.uint8))
    picture.putalpha(Image.fromarray(random.integers(0, 256, (4, 5), np.uint8)))
    picture.save(folder / "a.png")
    picture.save(folder / "a.tga")
    picture.convert("RGB").save(folder / "a.jpg", subsampling=0)
    Image.fromarray(random.integers(0, 256, (6, 7), np.uint8)).save(folder / "grey.png")
    # Fine, since Tungsten extrapolates slopes over the first half texel.
    waves = np.sin(np.arange(64) * np.pi / 16)
    heights = 128 + 80 * waves[:, None] * np.roll(waves, 5) + 40 * waves
    Image.fromarray(heights.astype(np.uint8)).save(folder / "heights.png")
    # Tungsten blends the two poles, so their rows are equal.
    sky = random.random((8, 8, 3)).astype("<f4") ** 2
    sky[0] = sky[-1]
    (folder / "sky.pfm").write_bytes(b"PF\n8 8\n-1\n" + sky.tobytes())

    u, v = np.reshape(np.meshgrid(np.linspace(0, 1, 25), np.linspace(0, 1, 13)), (2, -1))
    around, up = 2 * np.pi * (u % 1), np.pi * (0.9 * v - 0.45)
    points = np.stack([np.cos(up) * np.sin(around), np.sin(up), np.cos(up) * np.cos(around)], -1)
    firsts = [25 * row + column for row in range(12) for column in range(24)]
    faces = [f for a in firsts for f in ((a, a + 1, a + 26, a % 3), (a, a + 26, a + 25, a % 3))]
    vertices = np.column_stack([points, points, u, v]).astype("<f4")
    (folder / "ball.wo3").write_bytes(
        struct.pack("<Q", len(vertices))
        + vertices.tobytes()
        + struct.pack("<Q", len(faces))
        + np.array(faces, "<i4").tobytes()
    )
    lines = [f"v {x} {y} {z}\nvn {x} {y} {z}\nvt {s} {t}" for x, y, z, *_, s, t in vertices]
    lines += ["f " + " ".join(f"{i + 1}/{i + 1}/{i + 1}" for i in face[:3]) for face in faces]
    (folder / "ball.obj").write_text("\n".join(lines) + "\n")


def scene(*primitives: Json, **camera: Any) -> Json:
    return {
        "primitives": [FLOOR, *primitives],
        "camera": {"type": "pinhole", "fov": 50, "transform": VIEW, **camera},
        "integrator": {"type": "path_tracer", "max_bounces": 8},
    }


def shape(kind: str, **keys: Any) -> Json:
    own = {"type": "mesh", "file": kind, "smooth": True} if "." in kind else {"type": kind}
    return {**own, "bsdf": CHECKED, "transform": TURNED, **keys}


def shape_cases() -> Iterator[tuple[str, Json]]:
    for kind in "quad", "cube", "sphere", "disk", "ball.obj", "ball.wo3":
        bumped = {"type": "lambert", "bump": {"type": "bitmap", "file": "heights.png", "scale": 3}}
        yield kind, scene(LAMP, shape(kind))
        yield f"{kind} bump", scene(LAMP, shape(kind, bsdf=bumped))
        yield f"{kind} power", scene(shape(kind, power=CHECKER))
    yield "disk cone", scene(shape("disk", emission=1, cone_angle=50))
    yield "mesh flat", scene(LAMP, shape("ball.wo3", smooth=False, bsdf={"type": "mirror"}))
    yield "mesh recomputed", scene(LAMP, shape("ball.wo3", recompute_normals=True))
    yield "mesh bsdf list", scene(LAMP, shape("ball.wo3", bsdf=[CHECKED, {"type": "lambert"}]))
    transforms: dict[str, Any] = {
        "look_at": {"look_at": [1, 2, 3], "up": [1, 1, 0], "scale": [2, 1, 1.5]},
        "straight up": {"look_at": [0, 2, 0], "scale": [2, 1, 1.5]},
        "up": {"up": [1, 2, 1], "scale": [2, 1, 1.5], "rotation": [10, 40, 70]},
        "x": {"x_axis": [1, 2, 1], "scale": [2, 1, 1.5]},
        "xy": {"x_axis": [1, 2, 1], "y_axis": [0, 1, 3], "scale": [2, 1, 1.5]},
        "xz": {"x_axis": [1, 2, 1], "z_axis": [0, 1, 3], "scale": [2, 1, 1.5]},
        "xyz": {"x_axis": [1, 2, 1], "y_axis": [0, -1, 0], "z_axis": [0, 1, 3], "scale": 1.5},
        "mirrored": {"scale": [-2, 1, 1.5], "rotation": [10, 40, 70]},
        "matrix": [0, 0, 2, 0.3, 1, 0, 0, 0.2, 0, 1.5, 0, 0.1, 0, 0, 0, 1],
    }
    for name, transform in transforms.items():
        yield f"transform {name}", scene(LAMP, shape("cube", transform=transform))


def light_cases() -> Iterator[tuple[str, Json]]:
    ball = shape("sphere")
    for key in "emission", "power":
        yield (
            f"sky {key}",
            scene(ball, {"type": "infinite_sphere", key: "sky.pfm", "transform": TURNED}),
        )
        yield (
            f"sun {key}",
            scene(ball, {"type": "infinite_sphere_cap", key: 3, "transform": TURNED}),
        )
        yield f"point {key}", scene(ball, {"type": "point", key: 9, "transform": ABOVE})
    studio = str(ROOT / "scenes/textures/studio.hdr")
    yield "sky hdr", scene(ball, {"type": "infinite_sphere", "emission": studio})
    yield "coincident lights", scene(ball, LAMP, LAMP)
    yield "no light", scene(ball)


def material_cases() -> Iterator[tuple[str, Json]]:
    tint, layer = [0.9, 0.7, 0.5], {"sigma_a": [0.1, 0.3, 0.6], "thickness": 0.7, "ior": 1.7}
    plain = "lambert oren_nayar mirror conductor rough_conductor dielectric rough_dielectric "
    plain += "plastic rough_plastic smooth_coat thinsheet transparency forward null"
    bsdfs: dict[str, Json] = {kind: {"type": kind, "albedo": tint} for kind in plain.split()}
    for kind in "rough_conductor", "rough_dielectric", "rough_plastic":
        bsdfs[f"{kind} ggx"] = {"type": kind, "roughness": 0.4}
        bsdfs[f"{kind} beckmann"] = {"type": kind, "roughness": 0.4, "distribution": "beckmann"}
    for kind in "plastic", "rough_plastic", "thinsheet":
        bsdfs[f"{kind} absorbing"] = {"type": kind, "albedo": tint, **layer}
    for kind in "dielectric", "rough_dielectric":
        bsdfs[f"{kind} opaque"] = {"type": kind, "ior": 2.4, "enable_refraction": False}
    for name in "a.png", "a.jpg", "a.tga", "grey.png", "sky.pfm":
        bsdfs[f"albedo {name}"] = {"type": "lambert", "albedo": name}
    for name in "a.png", "a.tga", "sky.pfm":
        bsdfs[f"alpha {name}"] = {"type": "transparency", "alpha": name, "base": CHECKED}
    for key, value in {
        "gamma_correct": False,
        "interpolate": False,
        "clamp": True,
        "scale": 0.5,
    }.items():
        bsdfs[f"bitmap {key}"] = {
            "type": "lambert",
            "albedo": {"type": "bitmap", "file": "a.png", key: value},
        }
    bsdfs |= {
        "gold": {"type": "conductor", "material": "Au"},
        "eta and k": {"type": "conductor", "eta": [1, 2, 3], "k": [3, 1, 0.5]},
        "roughness map": {"type": "rough_conductor", "roughness": "grey.png"},
        "oren_nayar smoother": {"type": "oren_nayar", "roughness": 0.3, "albedo": tint},
        "interference": {"type": "thinsheet", "enable_interference": True, "ior": 2.5},
        "coated lambert": {"type": "smooth_coat", "substrate": "checked", **layer},
        "coated mirror": {"type": "smooth_coat", "substrate": {"type": "mirror"}, **layer},
        "mixed": {
            "type": "mixed",
            "bsdf0": CHECKED,
            "bsdf1": {"type": "oren_nayar"},
            "albedo": tint,
        },
        "mixed with a mirror": {
            "type": "mixed",
            "bsdf0": CHECKED,
            "bsdf1": {"type": "mirror"},
            "albedo": tint,
        },
        "mixed by map": {
            "type": "mixed",
            "bsdf0": CHECKED,
            "bsdf1": {"type": "rough_conductor"},
            "ratio": "grey.png",
        },
    }
    sky = {"type": "infinite_sphere", "emission": "sky.pfm"}
    for name, bsdf in bsdfs.items():
        named = [{"name": "checked", **CHECKED}, {"name": "it", **bsdf}]
        yield name, {**scene(sky, shape("sphere", bsdf="it")), "bsdfs": named}
    tea = {"type": "homogeneous", "sigma_a": [0.1, 0.4, 0.9], "density": 0.7}
    for kind in "dielectric", "forward":
        filled = shape("sphere", bsdf={"type": kind}, int_medium="tea")
        yield f"medium in {kind}", {**scene(sky, filled), "media": [{"name": "tea", **tea}]}
    yield "camera medium", {**scene(LAMP, medium="tea"), "media": [{"name": "tea", **tea}]}


def camera_cases() -> Iterator[tuple[str, Json]]:
    objects = LAMP, shape("cube", name="box")
    for name in "dirac", "box", "gaussian", "mitchell_netravali", "catmull_rom", "lanczos":
        yield f"filter {name}", scene(*objects, reconstruction_filter=name)
    for name in "linear", "gamma", "reinhard", "filmic", "pbrt":
        yield (
            f"tonemap {name}",
            scene(*objects, {"type": "infinite_sphere", "emission": 0.5}, tonemap=name),
        )
    yield "camera mirrored", scene(*objects, transform={**VIEW, "scale": [-1, 1, 1]})
    lenses: dict[str, Json] = {
        "disk": {},
        "blades": {"aperture": {"type": "blade", "blades": 3, "angle": 0.4}},
        "cat eye": {"cateye": 0.4},
        "pivot": {"focus_pivot": "box"},
    }
    for name, keys in lenses.items():
        yield (
            f"lens {name}",
            scene(*objects, type="thinlens", aperture_size=0.5, focus_distance=2, **keys),
        )
    settings = {
        "min_bounces": 2,
        "max_bounces": 2,
        "enable_two_sided_shading": False,
        "enable_consistency_checks": True,
    }
    for key, value in settings.items():
        case = scene(
            LAMP,
            shape("ball.wo3"),
            shape("quad", transform={"position": [0, 0, 1], "rotation": [-90, 0, 0]}),
        )
        case["integrator"][key] = value
        yield key, case


def read_picture(path: Path) -> Pixels:
    if path.suffix == ".png":
        return np.asarray(Image.open(path).convert("RGB")) / 255
    _, size, _, data = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    return np.frombuffer(data, "<f4").reshape(height, width, 3)[::-1]


def render_both(case: Json, suffix: str, folder: Path, options: argparse.Namespace) -> list[Pixels]:
    # Tungsten's thin lens is half a pixel off its pinhole, which counts for less in a finer image.
    zoom = 16 if case["camera"]["type"] == "thinlens" else 1
    case["camera"]["resolution"] = [WIDTH * zoom, HEIGHT * zoom]
    spp = max(options.spp // zoom**2, 4)
    case["renderer"] = {
        "spp": spp,
        "spp_step": spp,
        "adaptive_sampling": False,
        "output_file": "theirs.png",
        "hdr_output_file": "theirs.pfm",
    }
    (folder / "scene.json").write_text(json.dumps(case))
    ours = [options.delray, "render", "scene.json", "--integrator", options.integrator]
    ours += [
        "--reconstruct",
        "none" if options.integrator == "path" else "l2",
        "-o",
        f"ours{suffix}",
    ]
    for command in ours, [options.tungsten, "-t", "2", "scene.json"]:
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
    pictures = [read_picture(folder / f"{side}{suffix}") for side in ("ours", "theirs")]
    if suffix == ".png":  # Tungsten rounds down
        pictures[1] = pictures[1] + 0.5 / 255
    return [p.reshape(HEIGHT, zoom, WIDTH, zoom, 3).mean((1, 3)) for p in pictures]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tungsten", type=lambda name: Path(name).resolve())
    parser.add_argument(
        "--delray", type=lambda name: Path(name).resolve(), default=ROOT / "build/delray"
    )
    parser.add_argument("--integrator", default="path")
    parser.add_argument("--spp", type=int, default=1024)
    parser.add_argument(
        "--sheet", type=Path, help="a PNG of the cases that differ: ours above theirs"
    )
    parser.add_argument(
        "names", nargs="*", help="run only the cases whose names contain one of these"
    )
    options = parser.parse_args()
    if options.tungsten is None:
        print("skipped: give Tungsten's binary with --tungsten")
        return 0

    cases = [*shape_cases(), *light_cases(), *material_cases(), *camera_cases()]
    cases = [case for case in cases if any(part in case[0] for part in options.names or [""])]
    agreeing, faults, differing = 0, 0, []
    print(f"{'case':32}    mean  worst block")
    with tempfile.TemporaryDirectory() as folder:
        write_assets(Path(folder))
        for name, case in cases:
            suffix = ".png" if name.startswith("tonemap") else ".pfm"
            try:
                ours, theirs = render_both(case, suffix, Path(folder), options)
            except subprocess.CalledProcessError as error:
                print(f"{name:32} {error.cmd[0].name} failed: {error.stderr.decode()[-200:]}")
                faults += 1
                continue
            a, b = (
                p.reshape(HEIGHT // BLOCK, BLOCK, -1, BLOCK, 3).mean((1, 3)) for p in (ours, theirs)
            )
            mean, worst = a.mean() / b.mean() - 1, np.max(np.abs(a - b) / (b + 0.3 * b.mean()))
            same = abs(mean) < MEAN_TOLERANCE and worst < BLOCK_TOLERANCE
            remark = "" if same else "differs by design" if name in DELIBERATE else "DIFFERS"
            print(f"{name:32} {mean:+7.2%} {worst:7.2%}  {remark}", flush=True)
            faults += int(not same and name not in DELIBERATE)
            agreeing += int(same)
            if not same:
                differing.append(np.vstack([ours, theirs]) / (3 * theirs.mean()))
    if options.sheet and differing:
        sheet = np.clip(np.hstack(differing), 0, 1) ** (1 / 2.2) * 255
        Image.fromarray(sheet.astype(np.uint8).repeat(3, 0).repeat(3, 1)).save(options.sheet)
    print(f"{agreeing} of {len(cases)} cases agree")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())

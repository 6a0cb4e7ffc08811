"""A small scene for each feature of the format, for parity.py and the tests in tests/parity."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

FEW, USUAL, MANY = 2**13, 2**15, 2**16


@dataclass
class Case:
    name: str
    scene: Json
    # An argument of --set that gets the feature slightly wrong. The comparison must notice it.
    fault: str
    # To a block. Enough to keep its standard error well under the tolerance.
    samples: int = USUAL
    # Listed under "Where delray differs from Tungsten" in docs/scene-format.md.
    differs_by_design: bool = False


TINT = [0.9, 0.7, 0.5]
DIMMED_TINT = [0.95 * value for value in TINT]
CHECKER = {"type": "checker", "on_color": [0.9, 0.6, 0.2], "off_color": 0.2, "res_u": 4, "res_v": 3}
CHECKED = {"type": "lambert", "albedo": CHECKER}
PALE = {"type": "lambert", "albedo": 0.7}
FLOOR = {"type": "quad", "bsdf": CHECKED, "transform": {"position": [0, -1.3, 0], "scale": 9}}
ABOVE = {"position": [-4, 4.5, 4], "scale": 3}
LAMP = {"type": "sphere", "emission": 5, "bsdf": {"type": "null"}, "transform": ABOVE}
BULB = {"type": "point", "power": 100, "transform": {"position": [-1.5, 2.5, 2.5]}}
SKY = {"type": "infinite_sphere", "emission": "sky.pfm"}
WHITE_SKY = {"type": "infinite_sphere", "emission": 1}
TURNED = {"position": [0.2, 0, 0], "rotation": [35, 25, 15], "scale": 1.2}
VIEW = {"position": [0.5, 1.9, 3.8], "look_at": [0.1, -0.1, 0], "up": [0, 1, 0]}
FACING = {"rotation": [63, 0, 0], "scale": [3.2, 1, 2.4]}  # a quad that fills the view
# So that each is about as large as the view.
SHAPE_SCALES = {"quad": 2.5, "cube": 1.6, "disk": 1.5}
SHAPES = "quad", "cube", "sphere", "disk", "ball.obj", "ball.wo3"
IT, ITS_BSDF = "primitives.it", "primitives.it.bsdf"


def scene(*primitives: Json, **camera: Any) -> Json:
    # With a box filter, a block's mean is the same at any resolution.
    lens = {"type": "pinhole", "fov": 42, "reconstruction_filter": "box", "transform": VIEW}
    return {
        "primitives": [FLOOR, *primitives],
        "camera": lens | camera,
        "integrator": {"type": "path_tracer", "max_bounces": 8},
    }


def shape(kind: str, **keys: Any) -> Json:
    own = {"type": "mesh", "file": kind, "smooth": True} if "." in kind else {"type": kind}
    transform = TURNED | {"scale": SHAPE_SCALES.get(kind, 1.2)}
    return {"name": "it", **own, "bsdf": CHECKED, "transform": transform, **keys}


def bitmap(file: str, **keys: Any) -> Json:
    return {"type": "bitmap", "file": file, **keys}


def shape_cases() -> Iterator[Case]:
    turn = f"{IT}.transform.rotation=[35,30,15]"
    for kind in SHAPES:
        yield Case(kind, scene(LAMP, shape(kind)), turn)
    flat = shape("ball.wo3", smooth=False, bsdf={"type": "mirror"})
    yield Case("mesh flat", scene(SKY, flat), f"{IT}.smooth=true")
    for name, file in ("recomputed", "fine.wo3"), ("recomputed at creases", "ball.wo3"):
        recomputed = scene(SKY, shape(file, recompute_normals=True, bsdf={"type": "mirror"}))
        fault = f"{IT}.recompute_normals=false"
        yield Case(f"mesh {name}", recomputed, fault, differs_by_design="creases" in name)
    for name, rotation in ("stretched", 0), ("stretched and turned", TURNED["rotation"]):
        egg = shape("fine.obj", transform={"scale": [1.8, 0.8, 1], "rotation": rotation})
        fault = f"{IT}.transform.scale[2]=1.1"
        yield Case(f"mesh {name}", scene(LAMP, egg), fault, differs_by_design="turned" in name)
    # Glass differs as far as its shading normals lean, since delray neither makes nor loses light.
    for name, kind, keys in (
        ("glass", "dielectric", {"recompute_normals": True}),
        ("frosted glass", "rough_dielectric", {"smooth": False}),
        ("leaning glass", "dielectric", {}),
    ):
        glass = scene(SKY, shape("fine.wo3", bsdf={"type": kind}, **keys))
        yield Case(f"mesh {name}", glass, f"{ITS_BSDF}.ior=1.4", MANY, "leaning" in name)
    listed = shape("ball.wo3", bsdf=[CHECKED, PALE])
    yield Case("mesh bsdf list", scene(LAMP, listed), f"{ITS_BSDF}[1].albedo=0.66")

    sides = [2, 1, 1.5]
    transforms: dict[str, Json] = {
        "look_at": {"look_at": [1, 2, 3], "up": [1, 1, 0]},
        "straight up": {"look_at": [0, 2, 0]},
        "up": {"up": [1, 2, 1], "rotation": [10, 40, 70]},
        "x": {"x_axis": [1, 2, 1]},
        "xy": {"x_axis": [1, 2, 1], "y_axis": [0, 1, 3]},
        "xz": {"x_axis": [1, 2, 1], "z_axis": [0, 1, 3]},
        "xyz": {"x_axis": [1, 2, 1], "y_axis": [0, -1, 0], "z_axis": [0, 1, 3]},
        "mirrored": {"scale": [-2, 1, 1.5], "rotation": [10, 40, 70]},
    }
    for name, transform in transforms.items():
        box = shape("cube", transform={"scale": sides} | transform)
        yield Case(f"transform {name}", scene(LAMP, box), f"{IT}.transform.scale[1]=1.1")
    box = shape("cube", transform=[0, 0, 2, 0.3, 1, 0, 0, 0.2, 0, 1.5, 0, 0.1, 0, 0, 0, 1])
    yield Case("transform matrix", scene(LAMP, box), f"{IT}.transform[3]=0.35")


def bump_cases() -> Iterator[Case]:
    shapes = {kind: shape(kind) for kind in SHAPES}
    for kind, sides in ("quad", [5, 1, 2]), ("cube", [2.5, 1, 1.5]):
        shapes[f"stretched {kind}"] = shape(kind, transform=TURNED | {"scale": sides})
    shapes["stretched mesh"] = shape("fine.obj", transform={"scale": [1.8, 0.8, 1]})
    shapes["small uv triangles"] = shape("small-uv.obj")
    shapes["tiny uv triangles"] = shape("tiny-uv.obj")
    # Light from the side shows slopes best.
    lamp = LAMP | {"transform": ABOVE | {"position": [-6, 4, 2]}}
    for name, primitive in shapes.items():
        # Tungsten divides a quad's slopes by its size.
        scale = {"quad": 80, "disk": 40}.get(primitive["type"], 20)
        bumped = primitive | {"bsdf": PALE | {"bump": bitmap("heights.png", scale=scale)}}
        fault = (
            f"{IT}.file=small-uv.obj" if "tiny" in name else f"{ITS_BSDF}.bump.scale={0.8 * scale}"
        )
        lit = scene(lamp, bumped)
        if primitive["type"] in ("cube", "sphere"):
            # Tungsten's bumps let light into a closed shape, but it takes a third bounce to show.
            lit["integrator"]["max_bounces"] = 2
        yield Case(f"bump {name}", lit, fault)
    relief = bitmap("heights.png", scale=20)
    for name, bsdf in ("closed", PALE), ("glass", {"type": "dielectric"}):
        ball = scene(lamp, shape("sphere", bsdf=bsdf | {"bump": relief}))
        yield Case(f"bump {name}", ball, f"{ITS_BSDF}.bump.scale=16", differs_by_design=True)


def light_cases() -> Iterator[Case]:
    ball = shape("sphere", name="ball", bsdf=PALE)
    lights: dict[str, Json] = {
        "sky": {"type": "infinite_sphere"},
        "sun": {"type": "infinite_sphere_cap", "transform": TURNED},
        "point": {"type": "point", "transform": ABOVE},
    }
    # Out of view, so that the picture is all light that was sampled.
    overhead = {"position": [-0.5, 3.6, 0.8], "rotation": [170, 25, 10], "scale": 1.7}
    kinds = [kind for kind in SHAPES if kind != "ball.obj"]
    for kind in kinds:
        lights[kind] = shape(kind, bsdf={"type": "null"}, transform=overhead)
    for name, light in lights.items():
        lit = scene(ball, light | {"name": "it", "power": TINT})
        samples = MANY if name in ("cube", "ball.wo3") else USUAL
        yield Case(f"light {name} power", lit, f"{IT}.power={DIMMED_TINT}", samples)
    for name in "sky", "sun", "point":
        lit = scene(ball, lights[name] | {"name": "it", "emission": TINT})
        yield Case(f"light {name} emission", lit, f"{IT}.emission={DIMMED_TINT}")
    for kind in kinds:
        # Half as large, so that the floor around it shows.
        small = TURNED | {"scale": 0.6 * SHAPE_SCALES.get(kind, 1.2), "rotation": [115, 25, 15]}
        mapped = shape(kind, emission=bitmap("colors.pfm"), transform=small)
        yield Case(f"light {kind} map", scene(mapped), f"{IT}.emission.scale=0.95")
    checkered = shape("sphere", power=CHECKER)
    yield Case("light checker power", scene(checkered), f"{IT}.power.off_color=0.18")
    for name, key, file in (
        ("map", "emission", "sky.pfm"),
        ("map power", "power", "sky.pfm"),
        ("hdr", "emission", "studio.hdr"),
    ):
        sky = lights["sky"] | {"name": "it", "transform": TURNED, key: bitmap(file)}
        yield Case(f"light sky {name}", scene(ball, sky), f"{IT}.{key}.scale=0.95")
    wide = lights["sun"] | {"name": "it", "emission": 1, "cap_angle": 40}
    yield Case("light sun cap_angle", scene(ball, wide), f"{IT}.cap_angle=39")
    spot = lights["disk"] | {"emission": 1, "cone_angle": 40}
    yield Case("light disk cone_angle", scene(ball, spot), f"{IT}.cone_angle=38")
    several = scene(ball, SKY, LAMP, lights["quad"] | {"emission": 9})
    yield Case("light several", several, f"{IT}.emission=8")
    yield Case("light none", scene(ball), "primitives.ball.bsdf.albedo=0.66")
    twice = scene(ball, LAMP, LAMP | {"name": "it"})
    yield Case("light coincident", twice, f"{IT}.emission=4.5")


def material_case(name: str, bsdf: Json, fault: str, differs_by_design: bool = False) -> Case:
    ball = scene(SKY, shape("sphere", bsdf=bsdf))
    noisy = bsdf["type"] in ("rough_dielectric", "thinsheet") and "opaque" not in name
    return Case(name, ball, f"{ITS_BSDF}.{fault}", MANY if noisy else USUAL, differs_by_design)


def material_cases() -> Iterator[Case]:
    dimmed = f"albedo={DIMMED_TINT}"
    kinds = "lambert oren_nayar mirror conductor rough_conductor dielectric rough_dielectric "
    kinds += "plastic rough_plastic"
    for kind in kinds.split():
        yield material_case(kind, {"type": kind, "albedo": TINT}, dimmed)
    # These ignore their albedo.
    for kind, fault in (
        ("thinsheet", "ior=1.55"),
        ("smooth_coat", "ior=1.4"),
        ("transparency", "alpha=0.9"),
    ):
        yield material_case(kind, {"type": kind, "albedo": TINT}, fault)
    yield material_case("forward", {"type": "forward"}, "type=thinsheet")
    yield material_case("null", {"type": "null"}, "type=mirror")
    for kind in "rough_conductor", "rough_dielectric", "rough_plastic":
        # A dark base leaves the plastic's highlight to be seen.
        rough = {"type": kind, "roughness": 0.4, "albedo": 0.05 if "plastic" in kind else 1}
        for distribution in "ggx", "beckmann":
            bsdf = rough | {"distribution": distribution}
            yield material_case(f"{kind} {distribution}", bsdf, "roughness=0.34")
    layer: Json = {"sigma_a": [0.1, 0.3, 0.6], "thickness": 0.7, "ior": 1.7}
    for kind in "plastic", "thinsheet":
        bsdf = {"type": kind, "albedo": TINT, **layer}
        yield material_case(f"{kind} absorbing", bsdf, "thickness=0.63")
    # Tungsten leaves the absorption out of some reflected rays, and these never meet a point.
    ball = shape(
        "sphere", bsdf={"type": "rough_plastic", "roughness": 0.3, "albedo": TINT, **layer}
    )
    lit = scene({"type": "point", "power": 300, "transform": ABOVE}, ball)
    lit["integrator"]["max_bounces"] = 2
    yield Case("rough_plastic absorbing", lit, f"{ITS_BSDF}.thickness=0.63")
    bsdf = ball["bsdf"]
    yield material_case("rough_plastic absorbing sky", bsdf, dimmed, differs_by_design=True)
    for kind in "dielectric", "rough_dielectric":
        bsdf = {"type": kind, "ior": 2.4, "enable_refraction": False}
        yield material_case(f"{kind} opaque", bsdf, "ior=2.3")
    for name, substrate in ("lambert", CHECKED), ("mirror", {"type": "mirror"}):
        bsdf = {"type": "smooth_coat", "substrate": substrate, **layer}
        yield material_case(f"coated {name}", bsdf, "thickness=0.55")

    mixed: Json = {"type": "mixed", "bsdf0": CHECKED, "albedo": TINT}
    others: dict[str, tuple[Json, str]] = {
        "gold": ({"type": "conductor", "material": "Au"}, "albedo=0.95"),
        "eta and k": ({"type": "conductor", "eta": [1, 2, 3], "k": [3, 1, 0.5]}, "k[0]=2.7"),
        "black plastic": ({"type": "plastic", "sigma_a": 9, "ior": 2}, "ior=1.9"),
        "roughness map": (
            {"type": "rough_conductor", "roughness": bitmap("grey.png")},
            "roughness.scale=0.9",
        ),
        "interference": (
            {"type": "thinsheet", "enable_interference": True, "ior": 2.5},
            "thickness=0.49",
        ),
        "half transparent": ({"type": "transparency", "alpha": 0.5, "base": PALE}, "alpha=0.45"),
        "mixed": (mixed | {"bsdf1": {"type": "oren_nayar"}}, "ratio=0.45"),
        "mixed by map": (
            mixed | {"bsdf1": {"type": "rough_conductor"}, "ratio": bitmap("grey.png")},
            "ratio.scale=0.9",
        ),
    }
    for name, (bsdf, fault) in others.items():
        yield material_case(name, bsdf, fault)
    # Its roughness hardly shows under a sky.
    matte = shape("sphere", bsdf={"type": "oren_nayar", "roughness": 0.3})
    yield Case("oren_nayar smoother", scene(LAMP, matte), f"{ITS_BSDF}.roughness=0.55")
    bsdf = mixed | {"bsdf1": {"type": "mirror"}}
    yield material_case("mixed with a mirror", bsdf, dimmed, differs_by_design=True)


def medium_cases() -> Iterator[Case]:
    tea = {"name": "tea", "type": "homogeneous", "sigma_a": [0.1, 0.4, 0.9], "density": 0.7}
    scenes = {
        f"medium in {kind}": scene(SKY, shape("sphere", bsdf={"type": kind}, int_medium="tea"))
        for kind in ("dielectric", "forward")
    }
    scenes["medium of the camera"] = scene(LAMP, medium="tea")
    for name, filled in scenes.items():
        yield Case(name, filled | {"media": [tea]}, "media.tea.density=0.63")


def texture_cases() -> Iterator[Case]:
    def poster(name: str, bsdf: Json, fault: str) -> Case:
        quad = shape("quad", bsdf=bsdf, transform=FACING)
        samples = FEW if name.startswith("albedo") else USUAL
        grey_alpha = name == "alpha grey.png"
        return Case(name, scene(WHITE_SKY, quad), f"{ITS_BSDF}.{fault}", samples, grey_alpha)

    textures: dict[str, tuple[Json, str]] = {
        "constant": ({"type": "constant", "value": TINT}, f"value={DIMMED_TINT}"),
        "checker": ({"type": "checker", "res_u": 3, "res_v": 5}, "off_color=0.18"),
        "gamma_correct": (bitmap("colors.png", gamma_correct=False), "gamma_correct=true"),
        "interpolate": (bitmap("colors.png", interpolate=False), "interpolate=true"),
        "clamp": (bitmap("colors.png", clamp=True), "clamp=false"),
        "scale": (bitmap("colors.png", scale=0.5), "scale=0.475"),
    }
    for file in "colors.png", "colors.jpg", "colors.tga", "grey.png", "colors.pfm":
        textures[file] = bitmap(file), "scale=0.95"
    for name, (texture, fault) in textures.items():
        yield poster(f"albedo {name}", {"type": "lambert", "albedo": texture}, f"albedo.{fault}")
    for file in "colors.png", "colors.tga", "colors.pfm", "grey.png":
        bsdf = {"type": "transparency", "alpha": bitmap(file), "base": {"type": "lambert"}}
        yield poster(f"alpha {file}", bsdf, "alpha.scale=0.9")


def camera_cases() -> Iterator[Case]:
    # Glowing patterns have no noise but the camera's own.
    def chart(**camera: Any) -> Json:
        pattern = CHECKER | {"res_u": 7, "res_v": 5}
        wide = FACING | {"scale": [7, 1, 5.5]}
        glowing = shape("quad", emission=pattern, bsdf={"type": "null"}, transform=wide)
        return scene(**camera) | {"primitives": [glowing]}

    for name in "dirac", "box", "tent", "gaussian", "mitchell_netravali", "catmull_rom", "lanczos":
        other = "tent" if name == "gaussian" else "gaussian"
        filtered = chart(reconstruction_filter=name)
        fault = f"camera.reconstruction_filter={other}"
        yield Case(f"filter {name}", filtered, fault, FEW, name not in ("dirac", "box"))
    for name in "linear", "gamma", "reinhard", "filmic", "pbrt":
        # Smooth colours, over which rounding to 8 bits evens out.
        toned = chart(tonemap=name)
        toned["primitives"][0] |= {"emission": bitmap("colors.pfm", scale=1.5), "transform": FACING}
        yield Case(f"tonemap {name}", toned, f"{IT}.emission.scale=1.35", FEW)
    yield Case("camera fov", chart(fov=60), "camera.fov=56", FEW)
    mirrored = chart(transform=VIEW | {"scale": [-1, 1, 1]})
    yield Case("camera mirrored", mirrored, "camera.transform.scale=1", FEW)
    lenses: dict[str, tuple[Json, str]] = {
        "disk": ({}, "aperture_size=0.36"),
        "blades": ({"aperture": {"type": "blade", "blades": 3, "angle": 0.4}}, "aperture.blades=4"),
        "cateye": ({"cateye": 0.2}, "cateye=0.18"),
    }
    lens = {"type": "thinlens", "aperture_size": 0.4, "focus_distance": 1.8}
    for name, (keys, fault) in lenses.items():
        yield Case(f"lens {name}", chart(**lens, **keys), f"camera.{fault}")
    pivoted = chart(**lens, focus_pivot="mark")
    mark = shape("sphere", name="mark", transform={"position": [0.3, 1, 2], "scale": 0.01})
    pivoted["primitives"].append(mark)
    yield Case("lens focus_pivot", pivoted, "primitives.mark.transform.position[2]=1.8")


def integrator_cases() -> Iterator[Case]:
    # Each bounce in a closed room adds a good fraction of the light.
    room = [shape("sphere", bsdf=PALE, transform={"scale": 6}), BULB]
    from_behind = shape("quad", transform={"position": [1, 0, 1], "rotation": [-90, 0, 0]})
    bumped = shape("quad", bsdf=PALE | {"bump": bitmap("heights.png", scale=160)})
    for key, value, wrong, primitives in (
        ("min_bounces", 2, "3", room),
        ("max_bounces", 3, "4", room),
        ("enable_two_sided_shading", False, "true", [WHITE_SKY, from_behind]),
        ("enable_consistency_checks", True, "false", [WHITE_SKY, bumped]),
    ):
        changed = scene(*primitives)
        changed["integrator"][key] = value
        yield Case(key, changed, f"integrator.{key}={wrong}")


CASES = [
    *shape_cases(),
    *bump_cases(),
    *light_cases(),
    *material_cases(),
    *medium_cases(),
    *texture_cases(),
    *camera_cases(),
    *integrator_cases(),
]

"""Drives the renderers and the denoiser that delray is compared with.

Needs numpy and OpenEXR. A peer that is absent has `available()` false:

- Tungsten: the program named by $TUNGSTEN, or `tungsten` on the PATH;
- Mitsuba 3: the `mitsuba` package. Its LLVM variants abort on LLVM 15, so on Debian 12 install
  libllvm19 and name the library in $DRJIT_LIBLLVM_PATH;
- Open Image Denoise 2: the library under $OpenImageDenoise_ROOT, or the system's.

Every time leaves out loading, compiling and writing.
"""

import ctypes
import ctypes.util
import importlib.util
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import OpenEXR
from numpy.typing import NDArray

Array = NDArray[np.float32]
CORES = len(os.sched_getaffinity(0))


@dataclass(frozen=True)
class View:
    """A scene's JSON file at some size; `fov` replaces its horizontal field of view."""

    scene: Path
    width: int
    height: int
    fov: float | None = None
    box_filter: bool = False  # in place of the scene's


@dataclass(frozen=True)
class Render:
    color: Array
    seconds: float
    albedo: Array | None = None
    normal: Array | None = None


def read_layers(path: Path) -> dict[str, Array]:
    """An EXR's layers of three channels, as height x width x 3. The image itself is named ""."""
    with OpenEXR.File(str(path), separate_channels=True) as file:
        planes = {name: channel.pixels for name, channel in file.channels().items()}
    layers = {}
    for name in planes:
        for letters in ("RGB", "XYZ"):
            if name.endswith(letters[0]):
                stack = np.stack([planes[name[:-1] + letter] for letter in letters], axis=-1)
                layers[name[:-2]] = stack.astype(np.float32)
    return layers


def write_exr(path: Path, image: Array) -> None:
    header = {"compression": OpenEXR.ZIP_COMPRESSION, "type": OpenEXR.scanlineimage}
    OpenEXR.File(header, {"RGB": np.ascontiguousarray(image, np.float32)}).write(str(path))


def read_pfm(path: Path) -> Array:
    """A little-endian RGB PFM."""
    _, size, _, data = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    return np.frombuffer(data, "<f4").reshape(height, width, 3)[::-1].astype(np.float32)


class Tungsten:
    """Its path tracer with the Sobol sampler."""

    name = "Tungsten"

    def __init__(self, view: View, threads: int = CORES, adaptive: bool = False) -> None:
        self.view, self.threads, self.adaptive = view, threads, adaptive

    @staticmethod
    def program() -> str | None:
        return shutil.which(os.environ.get("TUNGSTEN", "tungsten"))

    @staticmethod
    def available(scene: Path) -> bool:
        return Tungsten.program() is not None and scene.exists()

    def render(self, spp: int, seed: int = 1, guides: bool = False) -> Render:
        view = self.view
        scene = json.loads(view.scene.read_text())
        scene["camera"]["resolution"] = [view.width, view.height]
        if view.fov is not None:
            scene["camera"]["fov"] = view.fov
        if view.box_filter:
            scene["camera"]["reconstruction_filter"] = "box"
        names = ["albedo", "normal"] if guides else []
        scene["renderer"] = {
            "spp": spp,
            "spp_step": 16 if self.adaptive else spp,
            "adaptive_sampling": self.adaptive,
            "stratified_sampler": True,
            "scene_bvh": True,
            "output_file": "",
            "hdr_output_file": "color.pfm",
            "output_buffers": [{"type": n, "hdr_output_file": f"{n}.pfm"} for n in names],
        }
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "scene.json").write_text(json.dumps(scene))
            options = {
                "-t": self.threads,
                "-s": seed,
                "-i": view.scene.resolve().parent,
                "-d": name,
            }
            command = [str(self.program()), *(str(x) for pair in options.items() for x in pair)]
            log = subprocess.check_output([*command, str(folder / "scene.json")], text=True)
            took = re.search(r"Render time (.*)", log)
            if not took:
                raise RuntimeError(f"Tungsten failed:\n{log}")
            units = {"d": 86400, "h": 3600, "m": 60, "s": 1, "ms": 1e-3}
            parts = re.findall(r"([\d.e-]+)(ms|[dhms])", took[1])
            seconds = sum(float(count) * units[unit] for count, unit in parts)
            images = [read_pfm(folder / f"{n}.pfm") for n in ["color", *names]]
        return Render(images[0], seconds, *images[1:])


class Mitsuba:
    """Its path tracer on the scene's Mitsuba edition, to the JSON's depth."""

    name = "Mitsuba 3"
    PASS_SPP = 256

    def __init__(
        self,
        view: View,
        threads: int = CORES,
        variant: str = "llvm_ad_rgb",
        sampler: str = "multijitter",
    ) -> None:
        drjit, mitsuba = self.modules()
        mitsuba.set_variant(variant)
        mitsuba.set_log_level(mitsuba.LogLevel.Error)
        drjit.set_thread_count(threads)
        self.view, self.variant = view, variant
        self.compiled: set[tuple[int, bool]] = set()
        edition = self.edition(view.scene)
        if edition is None:
            raise FileNotFoundError(f"{view.scene} has no Mitsuba edition")
        mitsuba.file_resolver().prepend(str(edition.parent))
        self.scene = mitsuba.load_string(self.description(edition, sampler))

    @staticmethod
    def modules() -> tuple[Any, Any]:
        return importlib.import_module("drjit"), importlib.import_module("mitsuba")

    @staticmethod
    def edition(scene: Path) -> Path | None:
        places = (scene.parent / "mitsuba.xml", scene.parent / "mitsuba" / "scene.xml")
        return next((place for place in places if place.exists()), None)

    @staticmethod
    def available(scene: Path) -> bool:
        return bool(importlib.util.find_spec("mitsuba") and Mitsuba.edition(scene))

    def description(self, edition: Path, sampler: str) -> str:
        root = ElementTree.parse(edition).getroot()
        sensor = next(root.iter("sensor"))
        for parent, tags in ((root, ("integrator", "default")), (sensor, ("sampler", "film"))):
            for child in [child for child in parent if child.tag in tags]:
                parent.remove(child)
        view = self.view
        depth = json.loads(view.scene.read_text())["integrator"]["max_bounces"]
        integrator = f'<integrator type="path"><integer name="max_depth" value="{depth}"/>'
        root.append(ElementTree.fromstring(integrator + "</integrator>"))
        ElementTree.SubElement(sensor, "sampler", type=sampler)
        film = ElementTree.SubElement(sensor, "film", type="hdrfilm")
        ElementTree.SubElement(film, "integer", name="width", value=str(view.width))
        ElementTree.SubElement(film, "integer", name="height", value=str(view.height))
        ElementTree.SubElement(film, "rfilter", type="box")
        if view.fov is not None:
            next(x for x in sensor if x.get("name") == "fov").set("value", str(view.fov))
        return ElementTree.tostring(root, encoding="unicode")

    def render(self, spp: int, seed: int = 1, guides: bool = False) -> Render:
        """With `guides`, which need an LLVM variant, the pixel filter is a tent; else a box."""
        self.modules()[1].set_variant(self.variant)

        # One pass is a kernel, which is compiled at its first use.
        passes = -(-spp // self.PASS_SPP) if guides else 1
        count = spp // passes
        if self.variant.startswith("llvm") and (count, guides) not in self.compiled:
            self.compiled.add((count, guides))
            self.trace(count, seed, guides)
        start = time.perf_counter()
        images = np.mean([self.trace(count, seed << 16 | i, guides) for i in range(passes)], axis=0)
        return Render(images[0], time.perf_counter() - start, *images[1:])

    def trace(self, spp: int, seed: int, guides: bool) -> list[Array]:
        dr, mi = self.modules()
        if not guides:
            return [np.array(mi.render(self.scene, spp=spp, seed=seed))]
        # Mitsuba's film splats its tent, and Open Image Denoise fails on the correlated noise that
        # this makes. So the tent is sampled here, as Tungsten and delray do.
        width, height = self.view.width, self.view.height
        sensor = self.scene.sensors()[0]
        sampler = sensor.sampler().clone()
        sampler.set_sample_count(spp)
        spp = sampler.sample_count()
        sampler.set_samples_per_wavefront(spp)
        sampler.seed(seed, width * height * spp)
        pixel = dr.arange(mi.UInt32, width * height * spp) // spp
        position = mi.Point2f(pixel % width, pixel // width) + 0.5
        position += mi.warp.square_to_tent(sampler.next_2d())
        ray, _ = sensor.sample_ray_differential(
            0, 0.5, position / mi.Point2f(width, height), mi.Point2f(0.5)
        )
        color = self.scene.integrator().sample(self.scene, sampler, ray)[0]
        hit = self.scene.ray_intersect(ray, mi.RayFlags.All, True)
        albedo = hit.bsdf().eval_diffuse_reflectance(hit, hit.is_valid())
        values = [dr.select(dr.isfinite(x), x, 0) for x in (color, albedo, hit.sh_frame.n)]
        dr.eval(values)
        return [np.array(dr.block_sum(x, spp)).T.reshape(height, width, 3) / spp for x in values]


class Oidn:
    """Its high-quality filter for ray tracing, on the processor."""

    def __init__(self, threads: int = CORES) -> None:
        # conda's own oneTBB needs a newer C++ library than the one that Python has loaded.
        ctypes.CDLL(ctypes.util.find_library("tbb"))
        self.library = ctypes.CDLL(self.library_path())
        self.device = self.call("NewDevice", 1)
        self.call("SetDeviceInt", self.device, b"numThreads", threads)
        self.call("SetDeviceBool", self.device, b"setAffinity", False)
        self.call("CommitDevice", self.device)

    @staticmethod
    def library_path() -> str | None:
        if root := os.environ.get("OpenImageDenoise_ROOT"):  # noqa: SIM112 (CMake's name for it)
            return next(map(str, Path(root).glob("lib*/libOpenImageDenoise.so.2")), None)
        return ctypes.util.find_library("OpenImageDenoise")

    @staticmethod
    def available() -> bool:
        return Oidn.library_path() is not None

    def call(self, name: str, *arguments: Any) -> ctypes.c_void_p:
        function = getattr(self.library, "oidn" + name)
        function.restype = ctypes.c_void_p
        return ctypes.c_void_p(function(*arguments))

    def denoise(self, render: Render) -> Render:
        """The result's time is the render's plus the filter's, without its setting up."""
        if render.albedo is None or render.normal is None:
            raise ValueError("denoising needs a render with guides")
        images = {
            b"color": np.nan_to_num(render.color, posinf=0),
            # Tungsten's albedo includes emission.
            b"albedo": np.nan_to_num(render.albedo).clip(0, 1),
            b"normal": np.nan_to_num(render.normal).clip(-1, 1),
            b"output": np.zeros(render.color.shape),
        }
        images = {name: np.ascontiguousarray(x, np.float32) for name, x in images.items()}
        height, width, _ = render.color.shape
        shape = [ctypes.c_size_t(n) for n in (width, height, 0, 0, 0)]
        denoiser = self.call("NewFilter", self.device, b"RT")
        float3, high_quality = 3, 6
        for name, image in images.items():
            pixels = ctypes.c_void_p(image.ctypes.data)
            self.call("SetSharedFilterImage", denoiser, name, pixels, float3, *shape)
        self.call("SetFilterBool", denoiser, b"hdr", True)
        self.call("SetFilterInt", denoiser, b"quality", high_quality)
        self.call("CommitFilter", denoiser)
        start = time.perf_counter()
        self.call("ExecuteFilter", denoiser)
        seconds = time.perf_counter() - start
        self.call("ReleaseFilter", denoiser)
        message = ctypes.c_char_p()
        if self.library.oidnGetDeviceError(self.device, ctypes.byref(message)) != 0:
            raise RuntimeError(f"Open Image Denoise: {message.value!r}")
        return Render(images[b"output"], render.seconds + seconds)

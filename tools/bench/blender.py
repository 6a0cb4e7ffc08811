"""Drives Cycles, on scenes that it can be given faithfully: Lambertian quads and cubes."""

import importlib
import importlib.util
import json
import math
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from peers import CORES, Render, View, read_layers


def triple(value: float | list[float]) -> list[float]:
    return value if isinstance(value, list) else [value] * 3


class Cycles:
    name = "Cycles"

    @staticmethod
    def available(scene: Path) -> bool:
        description = json.loads(scene.read_text())
        return (
            importlib.util.find_spec("bpy") is not None
            and {p["type"] for p in description["primitives"]} <= {"quad", "cube"}
            and {b["type"] for b in description["bsdfs"]} <= {"lambert", "null"}
        )

    def __init__(self, view: View) -> None:
        self.bpy: Any = importlib.import_module("bpy")
        self.maths: Any = importlib.import_module("mathutils")
        description = json.loads(view.scene.read_text())
        self.bpy.ops.wm.read_factory_settings(use_empty=True)
        bsdfs = {bsdf["name"]: bsdf for bsdf in description["bsdfs"]}
        for primitive in description["primitives"]:
            self.add_shape(primitive).data.materials.append(self.material(primitive, bsdfs))
        self.add_camera(description["camera"], view)
        self.configure(view, description["integrator"]["max_bounces"])

    def add_shape(self, primitive: dict[str, Any]) -> Any:
        matrix, given = self.maths.Matrix, primitive["transform"]
        x, y, z = map(math.radians, given.get("rotation", [0, 0, 0]))
        turn = self.maths.Euler((x, -y, z), "ZXY")
        place = matrix.LocRotScale(given.get("position"), turn, triple(given.get("scale", 1)))
        if primitive["type"] == "cube":
            self.bpy.ops.mesh.primitive_cube_add(size=1)
        else:
            self.bpy.ops.mesh.primitive_plane_add(size=1)
            place = place @ matrix.Rotation(-math.pi / 2, 4, "X")
        shape = self.bpy.context.object
        shape.data.transform(place)
        return shape

    def material(self, primitive: dict[str, Any], bsdfs: dict[str, Any]) -> Any:
        material = self.bpy.data.materials.new("")
        material.use_nodes = True
        nodes, links = material.node_tree.nodes, material.node_tree.links
        if "emission" in primitive:
            shader = nodes.new("ShaderNodeEmission")
            color = triple(primitive["emission"])
            front = nodes.new("ShaderNodeMath")
            front.operation, front.inputs[0].default_value = "SUBTRACT", 1
            links.new(nodes.new("ShaderNodeNewGeometry").outputs["Backfacing"], front.inputs[1])
            links.new(front.outputs[0], shader.inputs["Strength"])
            material.cycles.emission_sampling = "FRONT"
        else:
            shader = nodes.new("ShaderNodeBsdfDiffuse")
            color = triple(bsdfs[primitive["bsdf"]]["albedo"])
        shader.inputs["Color"].default_value = [*color, 1]
        links.new(shader.outputs[0], nodes["Material Output"].inputs["Surface"])
        return material

    def add_camera(self, camera: dict[str, Any], view: View) -> None:
        position, target, up = (
            self.maths.Vector(camera["transform"][key]) for key in ("position", "look_at", "up")
        )
        back = (position - target).normalized()
        right = up.cross(back).normalized()
        turn = self.maths.Matrix([right, back.cross(right), back]).transposed()
        self.bpy.ops.object.camera_add(location=position, rotation=turn.to_euler())
        self.bpy.context.scene.camera = self.bpy.context.object
        lens = self.bpy.context.object.data
        lens.sensor_fit, lens.angle = "HORIZONTAL", math.radians(view.fov or camera["fov"])

    def configure(self, view: View, bounces: int) -> None:
        scene = self.bpy.context.scene
        render, cycles = scene.render, scene.cycles
        render.engine = "CYCLES"
        render.resolution_x, render.resolution_y = view.width, view.height
        render.threads_mode, render.threads = "FIXED", CORES
        render.image_settings.file_format = "OPEN_EXR"
        render.image_settings.color_mode = "RGB"
        cycles.max_bounces = cycles.diffuse_bounces = bounces
        cycles.use_denoising = cycles.use_adaptive_sampling = False
        cycles.sample_clamp_indirect = 0
        cycles.pixel_filter_type = "BOX"

    def render(self, spp: int, seed: int = 1) -> Render:
        scene = self.bpy.context.scene
        scene.cycles.samples, scene.cycles.seed = spp, seed
        start = time.perf_counter()
        self.bpy.ops.render.render()
        seconds = time.perf_counter() - start
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "image.exr"
            self.bpy.data.images["Render Result"].save_render(str(file))
            return Render(np.asarray(read_layers(file)[""]), seconds)

"""Runs inside Blender, for cycles.py: builds the scene that a JSON file describes, and renders each of its shots."""
import importlib
import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

bpy: Any = importlib.import_module("bpy")
Vector: Any = importlib.import_module("mathutils").Vector


def z_up(point: list[float]) -> Any:
    return Vector((point[0], -point[2], point[1]))


def add(data: Any) -> Any:
    made = bpy.data.objects.new(data.name, data)
    bpy.context.scene.collection.objects.link(made)
    return made


def material(kind: str) -> tuple[Any, Any]:
    made = bpy.data.materials.new(kind)
    made.use_nodes = True
    shader = made.node_tree.nodes.new(kind)
    made.node_tree.links.new(shader.outputs[0], made.node_tree.nodes["Material Output"].inputs[0])
    return made, shader


def add_model(job: dict[str, Any]) -> None:
    arrays = np.load(job["mesh"])
    mesh = bpy.data.meshes.new("model")
    mesh.from_pydata(arrays["positions"].tolist(), [], arrays["triangles"].tolist())
    mesh.polygons.foreach_set("use_smooth", [True] * len(mesh.polygons))
    made, shader = material("ShaderNodeBsdfDiffuse" if job["isDiffuse"] else "ShaderNodeBsdfPrincipled")
    inputs = {"Color": "color"} if job["isDiffuse"] else \
        {"Base Color": "color", "Roughness": "roughness", "Metallic": "metalness"}
    for socket, name in inputs.items():
        # Cycles keeps the plain name "color" for volumes.
        mesh.attributes.new(f"kiln_{name}", "FLOAT_COLOR", "POINT").data.foreach_set("color", arrays[name].ravel())
        attribute = made.node_tree.nodes.new("ShaderNodeAttribute")
        attribute.attribute_name = f"kiln_{name}"
        made.node_tree.links.new(attribute.outputs["Color"], shader.inputs[socket])
    mesh.materials.append(made)
    add(mesh)


def add_surroundings(job: dict[str, Any]) -> None:
    scene = bpy.context.scene
    bpy.ops.mesh.primitive_plane_add(size=20000)
    made, shader = material("ShaderNodeBsdfDiffuse")
    shader.inputs["Color"].default_value = [job["ground"]] * 3 + [1]
    bpy.context.object.data.materials.append(made)
    scene.world = bpy.data.worlds.new("world")
    scene.world.use_nodes = True
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = [job["sky"]] * 3 + [1]
    for light in job["lights"]:
        sun = add(bpy.data.lights.new("sun", "SUN"))
        sun.data.energy = 1.5 * math.pi * light["intensity"]
        sun.data.angle = math.radians(light["angle"])
        sun.rotation_euler = z_up(light["direction"]).to_track_quat("Z", "Y").to_euler()
    scene.camera = add(bpy.data.cameras.new("camera"))
    scene.camera.location = z_up(job["camera"]["position"])
    backwards = scene.camera.location - z_up(job["camera"]["target"])
    scene.camera.rotation_euler = backwards.to_track_quat("Z", "Y").to_euler()
    scene.camera.data.sensor_fit = "VERTICAL"
    scene.camera.data.angle_y = math.radians(job["camera"]["fov"])
    scene.camera.data.clip_end = 50000


def render(shot: dict[str, Any]) -> None:
    scene = bpy.context.scene
    scene.render.resolution_x, scene.render.resolution_y = shot["size"]
    scene.cycles.samples, scene.cycles.seed = shot["samples"], shot["seed"]
    start, busy = time.perf_counter(), time.process_time()
    bpy.ops.render.render()
    seconds = [time.perf_counter() - start, time.process_time() - busy]
    bpy.data.images["Render Result"].save_render(shot["output"])
    Path(shot["output"] + ".json").write_text(json.dumps(seconds))


def main() -> None:
    job = json.loads(Path(sys.argv[-1]).read_text())
    bpy.ops.wm.read_factory_settings(use_empty=True)
    add_model(job)
    add_surroundings(job)
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.use_persistent_data = True
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.image_settings.color_depth = "32"
    scene.render.image_settings.exr_codec = "ZIP"
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    scene.cycles.pixel_filter_type = "BOX"
    scene.cycles.diffuse_bounces = scene.cycles.glossy_bounces = scene.cycles.max_bounces
    for shot in job["shots"]:
        render(shot)


main()

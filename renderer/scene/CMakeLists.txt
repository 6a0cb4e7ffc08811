delray_module(scene USES shading)

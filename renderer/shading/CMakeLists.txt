delray_module(shading USES image)

delray_module(grid USES image)

delray_module(frame USES image)

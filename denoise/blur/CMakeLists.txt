delray_module(blur USES image)

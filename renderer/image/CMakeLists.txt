delray_module(image USES core)

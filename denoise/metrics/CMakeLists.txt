delray_module(metrics USES image)

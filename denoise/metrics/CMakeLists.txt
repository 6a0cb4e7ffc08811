delray_module(metrics USES blur reconstruct)

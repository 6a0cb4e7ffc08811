delray_module(reconstruct USES filtering)

delray_module(poisson USES grid)

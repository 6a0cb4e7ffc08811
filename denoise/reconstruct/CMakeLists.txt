delray_module(reconstruct USES poisson)

delray_module(fusion USES poisson)

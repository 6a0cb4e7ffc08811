delray_module(filtering USES poisson)

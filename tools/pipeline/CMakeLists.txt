delray_module(pipeline USES blur reconstruct scene)

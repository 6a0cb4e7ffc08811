delray_module(pipeline USES reconstruct scene)

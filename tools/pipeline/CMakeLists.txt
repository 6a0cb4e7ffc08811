delray_module(pipeline USES scene)

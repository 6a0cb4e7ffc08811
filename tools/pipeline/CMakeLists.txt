delray_module(pipeline USES blur reconstruct transport)

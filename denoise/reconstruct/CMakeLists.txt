delray_module(reconstruct USES blur frame fusion)

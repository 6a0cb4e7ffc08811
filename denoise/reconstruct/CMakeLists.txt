delray_module(reconstruct USES fusion)

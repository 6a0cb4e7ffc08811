delray_module(blur USES frame)

delray_module(transport USES frame scene)

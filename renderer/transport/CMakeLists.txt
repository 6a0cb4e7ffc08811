delray_module(transport USES scene)

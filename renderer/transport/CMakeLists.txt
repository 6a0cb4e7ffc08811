delray_module(transport USES frame world)

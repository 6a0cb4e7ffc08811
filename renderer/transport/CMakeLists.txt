delray_module(transport USES world)

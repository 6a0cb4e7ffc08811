delray_module(study USES pipeline metrics)

select shape, parameters from _core.versions where version_id = $version

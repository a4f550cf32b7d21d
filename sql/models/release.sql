update _core.models set held = false where model_name = $name

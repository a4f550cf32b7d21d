update _core.models
set dropped = true, active_version = null, held = false, setback = null, problem = null
where model_name = $name;

delete from _core.default_models where model_name = $name

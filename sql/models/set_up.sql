merge into _core.models as models
using (select $name as model_name, $algorithm as algorithm, $settings as settings) as wanted
    on models.model_name = wanted.model_name
when matched then update
    set algorithm = wanted.algorithm, settings = wanted.settings, dropped = false
when not matched then insert (model_name, algorithm, settings, standard, held, dropped)
    values (wanted.model_name, wanted.algorithm, wanted.settings, $standard, false, false)

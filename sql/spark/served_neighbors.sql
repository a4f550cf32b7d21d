-- The users whose ratings speak to those with $keys, in the serving version of a model.
select distinct links.from_key as key
from _core.user_links as links
join _core.models as models on models.active_version = links.version_id
where models.model_name = $name and links.to_key in $keys

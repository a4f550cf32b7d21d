select to_key as key, from_key as other_key, weight
from _core.user_links
where version_id = $version

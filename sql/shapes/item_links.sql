select from_key as key, to_key as other_key, weight
from _core.item_links
where version_id = $version

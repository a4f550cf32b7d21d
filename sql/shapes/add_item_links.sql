insert into _core.item_links by name
select $version as version_id, _core.link_source($version, from_key) as source, *
from new_rows
order by from_key

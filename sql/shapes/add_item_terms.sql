insert into _core.item_terms by name
select $version as version_id, * from new_rows order by item_key

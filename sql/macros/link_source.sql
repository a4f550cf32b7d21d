-- A version and an item as one number. DuckDB filters a scan exactly only for a join on one column.
create or replace macro _core.link_source(version_id, from_key) as
version_id::bigint * 4294967296 + from_key

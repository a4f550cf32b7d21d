-- Whether rewriting the file would gain little: it has the right storage version and few free blocks.
select files.tags['storage_version'] like 'v1.4.%' and sizes.free_blocks <= 0.2 * sizes.total_blocks
from duckdb_databases() as files
join pragma_database_size() as sizes using (database_name)
where database_name = 'source'

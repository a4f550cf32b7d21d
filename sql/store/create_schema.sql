-- A schema named like the file's stem is ambiguous to DuckDB, and `core.duckdb` is a likely name.
create schema if not exists _core

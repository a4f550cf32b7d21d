"""The DuckDB file: opening, publishing, migrating, and moving data in and out."""

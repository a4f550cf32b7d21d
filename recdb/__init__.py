"""A recommender that lives in a DuckDB file."""

copy named_lists to $path (format parquet)

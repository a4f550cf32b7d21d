copy _core.item_stats to $path (format parquet)

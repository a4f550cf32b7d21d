-- One folder for each part of the users. Only keys leave the database, never the users' own ids.
copy (
    select
        user_key,
        item_key,
        rating,
        coalesce(epoch(rated_at), '-inf') as time,
        user_key % $parts as part
    from _core.ratings
) to $path (format parquet, partition_by (part))

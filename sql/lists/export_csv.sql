-- A spreadsheet would run text that matches $formula; a quote in front keeps it text.
copy (
    select
        if(
            typeof(columns(*)) = 'VARCHAR',
            regexp_replace(columns(*)::varchar, $formula, '''\0'),
            columns(*)::varchar
        ) as "\0"
    from named_lists
) to $path (format csv, header)

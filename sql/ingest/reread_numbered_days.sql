-- These numbers were taken for seconds, but are a spreadsheet's days, or dates such as 20240301.
update staged_events
set happened_at = case
    when epoch(happened_at) = 0 then null
    when $serial
        then timestamp '1899-12-30' + to_seconds(round(epoch(happened_at) * 86400)::bigint)
    else coalesce(try_strptime(epoch(happened_at)::bigint::varchar, '%Y%m%d'), happened_at)
end
where rowid >= $start

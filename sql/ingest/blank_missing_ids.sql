-- Among integer ids, NA or a repeated heading is no id. Among text ids it may be someone's name.
update staged_events
set user_id = null
where (_core.means_missing(user_id) or list_contains($headings, user_id))
    and (
        select bool_and(try_cast(user_id as hugeint) is not null)
        from staged_events
        where not (_core.means_missing(user_id) or list_contains($headings, user_id))
            and item_id is not null
    );

update staged_events
set item_id = null
where (_core.means_missing(item_id) or list_contains($headings, item_id))
    and (
        select bool_and(try_cast(item_id as hugeint) is not null)
        from staged_events
        where not (_core.means_missing(item_id) or list_contains($headings, item_id))
            and user_id is not null
    );

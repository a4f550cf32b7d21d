-- Where a row's cells could not be told apart, any one of them may be the user's id.
delete from _core.rejected_rows
where user_id = $user_id
    or (
        user_id is null
        and regexp_matches(text, '(^|[^\pL\pN])' || regexp_escape($user_id) || '($|[^\pL\pN])')
    )

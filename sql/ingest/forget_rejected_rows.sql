-- A file may be named after its user.
update _core.rejected_rows set file = _core.without_word(file, $user_id);

-- Where a row's cells could not be told apart, any one of them may be the user's id.
delete from _core.rejected_rows
where user_id = $user_id or (user_id is null and _core.has_word(text, $user_id))

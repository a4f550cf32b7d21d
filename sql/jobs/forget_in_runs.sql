-- A message may quote a row or a query that names the user, and a step may be named after a file.
update _core.runs
set
    message = _core.without_word(message, $user_id),
    steps = list_transform(steps, lambda part: struct_update(
        part,
        step := _core.without_word(part.step, $user_id),
        message := _core.without_word(part.message, $user_id)
    ))

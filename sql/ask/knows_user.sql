select exists (from _core.users where user_id = _core.as_user_id($user))

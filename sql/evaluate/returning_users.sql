select user_key as key from judged_users where not cold order by user_key

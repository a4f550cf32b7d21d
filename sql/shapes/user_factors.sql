select user_key as key, bias, factors from _core.user_terms where version_id = $version

select item_key as key, bias, factors from _core.item_factors where version_id = $version

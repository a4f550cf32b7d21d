from named_lists

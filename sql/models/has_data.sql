select exists (from _core.items)

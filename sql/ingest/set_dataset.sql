update _core.dataset
set implicit = $implicit, scale_low = $scale_low, scale_high = $scale_high, tmdb_ids = $tmdb_ids

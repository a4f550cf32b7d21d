from co_rated($item, n := $n)

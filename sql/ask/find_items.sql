from find_items($text, n := $n)

-- The year that ends a title: 1995 for 'Heat (1995)', 2007 for 'Fringe (2007-)'.
create or replace macro _core.title_year(title) as
try_cast(
    regexp_extract(title, '\(((1[89]|20)\d\d)([-–] ?\d*)?\)+\s*(\(V\))?$', 1) as integer
)

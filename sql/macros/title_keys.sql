-- The keys of all the names in a title: 'Seven (a.k.a. Se7en) (1995)' gives 'seven' and 'se7en'.
-- The first is the main name. Brackets that open a title, as in '(500) Days', are part of it.
create or replace macro _core.title_keys(title) as
list_filter(
    list_transform(
        regexp_split_to_array(
            regexp_replace(
                regexp_replace(title, '\s\((1[89]|20)\d\d([-–] ?\d*)?\)+\s*(\(V\))?$', ''),
                '^\(([^()]*)\)',
                '\1'
            ),
            '\s\((a\.?k\.?a\.? )?|\)\s*$'
        ),
        lambda name: _core.title_key(rtrim(name, ') '))
    ),
    lambda name: name != ''
)

-- The keys of all the names in a title: 'Seven (a.k.a. Se7en) (1995)' gives 'seven' and 'se7en'.
create or replace macro _core.title_keys(title) as
list_transform(
    list_filter(
        regexp_split_to_array(regexp_replace(title, '\(\d{4}\)\s*$', ''), '\((a\.k\.a\. )?|\)'),
        lambda part: trim(part) != ''
    ),
    lambda name: _core.title_key(trim(name))
)

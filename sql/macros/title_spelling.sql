-- A title key without the differences between catalogues: 'Alien³', 'Alien III' and 'Alien 3' are
-- all 'alien3'.
create or replace macro _core.title_spelling(key) as
array_to_string(
    list_transform(
        string_split(translate(key, '²³', '23'), ' '),
        lambda word: coalesce(
            (
                list_position(
                    [
                        'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine',
                        'ten', 'eleven', 'twelve', 'thirteen'
                    ],
                    word
                )
            )::varchar,
            (list_position(['ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix'], word) + 1)::varchar,
            case word when 'volume' then 'vol' when 'versus' then 'vs' else word end
        )
    ),
    ''
)

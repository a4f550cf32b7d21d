-- Text without case, accents or punctuation, its words one space apart.
create or replace macro _core.words(text) as
trim(
    regexp_replace(
        regexp_replace(replace(lower(strip_accents(text)), '&', ' and '), '[''’`]', '', 'g'),
        '[^\pL\pN]+',
        ' ',
        'g'
    )
)

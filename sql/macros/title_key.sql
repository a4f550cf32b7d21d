-- One name of a film in a form to compare: 'Matrix, The' and 'The Matrix' are both 'matrix'.
create or replace macro _core.title_key(name) as
regexp_replace(
    _core.words(
        regexp_replace(name, ', (the|an?|l[ae]s?|l''|el|los|il|der|die|das)\s*($|:)', ' ', 'i')
    ),
    '^(the|an?|l[ae]s?|el|los|il|der|die|das) ',
    ''
)

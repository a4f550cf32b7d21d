-- One name of a film in a form to compare: 'Matrix, The' and 'The Matrix' are both 'matrix'.
-- A moved article is put back first, so that 'A-Team, The' loses only one.
create or replace macro _core.title_key(name) as
regexp_replace(
    _core.words(
        regexp_replace(
            regexp_replace(
                name,
                '^(.*), (the|an?|l[ae]s?|l[''’]|el|los|il|une?|de[rnt]|die|das)\s*($|:)',
                '\2 \1 ',
                'i'
            ),
            '^l[''’]',
            'le ',
            'i'
        )
    ),
    '^(the|an?|l[ae]s?|el|los|il|une?|de[rnt]|die|das) ',
    ''
)

-- The text, unless it holds the word: what stands beside a user's id may be theirs too.
create or replace macro _core.without_word(text, word) as
if(
    regexp_matches(text, '(^|[^\pL\pN])' || regexp_escape(word) || '($|[^\pL\pN])'),
    '(erased)',
    text
)

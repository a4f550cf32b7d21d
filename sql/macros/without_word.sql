-- The text, unless it holds the word: what stands beside a user's id may be theirs too.
create or replace macro _core.without_word(text, word) as
case when _core.has_word(text, word) then '(erased)' else text end

-- Whether `word` stands in `text` on its own, and not as part of a longer one.
create or replace macro _core.has_word(text, word) as
regexp_matches(text, '(^|[^\pL\pN])' || regexp_escape(word) || '($|[^\pL\pN])')

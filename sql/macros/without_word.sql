-- The text with every use of the word blanked out.
create or replace macro _core.without_word(text, word) as
regexp_replace(text, '(^|[^\pL\pN])' || regexp_escape(word) || '($|[^\pL\pN])', '\1…\2', 'g')

-- IMDb's id in full: links.csv has 0114709 for tt0114709, and a spreadsheet makes that 114709.
create or replace macro _core.imdb_id(cell) as
case
    when regexp_full_match(_core.clean_id(cell), '(tt)?0*[1-9]\d{0,9}')
        then printf('tt%07d', replace(_core.clean_id(cell), 'tt', '')::bigint)
end

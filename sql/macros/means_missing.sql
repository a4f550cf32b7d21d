-- Whether a cell that should hold a number or a time says that it has none.
create or replace macro _core.means_missing(cell) as
lower(cell) in ('na', 'n/a', '#n/a', 'nan', 'nat', 'null', 'none', '<na>', '\n')
or (prefix(cell, '#') and cell in ('#DIV/0!', '#VALUE!', '#REF!', '#NAME?', '#NUM!'))

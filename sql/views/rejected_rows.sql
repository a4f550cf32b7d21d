-- One row per input row that a load set aside.
create view rejected_rows as
select file, line, text, reason, rejected_at
from _core.rejected_rows

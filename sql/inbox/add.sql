-- An inbox restored from a backup must not hand out positions that count as drained.
insert into changes
values (
    1 + max(coalesce((select seq from sqlite_sequence where name = 'changes'), 0), :drained),
    :dataset_id, :user_id, :item_id, :rating, :changed_at
)

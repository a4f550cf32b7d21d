delete from changes where position <= :position and :inbox_id = (select inbox_id from identity)

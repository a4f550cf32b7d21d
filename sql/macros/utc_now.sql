create or replace macro _core.utc_now() as make_timestamp(epoch_us(now()))

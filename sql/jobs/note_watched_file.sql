insert into _core.watched_files values ($fingerprint)

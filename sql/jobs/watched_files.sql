select fingerprint from _core.watched_files

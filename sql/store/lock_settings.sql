-- All threads share the instance, so a SET in one user's query would change everyone's answers.
set allowed_configs = ['TimeZone'];
set lock_configuration = true

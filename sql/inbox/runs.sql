select record from runs

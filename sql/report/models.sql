select model_name, algorithm, default_for, stale, held, fitted_at, fit_seconds from main.models

from main.models

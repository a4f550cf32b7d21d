"""The simulated sample that `recdb demo` loads, and its generator."""

"""The models: which there are, and how they reach the cache."""

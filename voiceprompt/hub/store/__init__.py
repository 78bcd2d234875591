"""The answer store, on disk."""

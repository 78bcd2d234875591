"""The hub under load, under kills and on the clock: `python -m benchmarks.hub`."""

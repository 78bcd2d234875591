"""Scenarios: recorded conversations that run as tests, on a virtual clock.

pytest imports this package in every project, for the plugin, so it must import nothing.
"""

SUFFIX = ".scenario.toml"

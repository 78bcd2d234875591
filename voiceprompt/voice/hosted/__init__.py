"""Voices whose speech and sound belong to a host program."""

"""Matches a reply's words against phrases and labels, whatever the field's type."""

"""Reads a reply that has words outside every phrase.

The phrases find what the reply turns on: a yes, a no, a label. Each other word is then plain (it
adds nothing), one of the question's own, a veto (a negation, a condition, a contrast), or new.
With nothing new the reply counts at once. With something new it is read back, and its words go
to the caller as a note. A model's suggestion passes the same vetoes, and is always read back.
"""

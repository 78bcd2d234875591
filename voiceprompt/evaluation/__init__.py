"""Measures understanding: hears first replies, and judges them against their labels."""

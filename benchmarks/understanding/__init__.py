"""How well replies that people wrote are understood, and at what cost."""

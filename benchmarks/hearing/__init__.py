"""How well and how fast replies are heard, on real recordings, beside two peers."""

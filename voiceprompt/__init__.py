"""Ask a person questions by voice and on screen, offline, and get one response."""

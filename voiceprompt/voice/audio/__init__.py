"""Sound as data: samples, files, cues and speech detection."""

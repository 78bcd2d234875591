"""One background process for each user, which owns the microphone, the page and the store."""

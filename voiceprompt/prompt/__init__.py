"""The request and the response."""

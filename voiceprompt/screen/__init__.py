"""The page and its server. Importing this package loads no web server."""

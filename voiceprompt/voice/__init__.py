"""Speaking and listening. Importing this package loads no engine and opens no device."""

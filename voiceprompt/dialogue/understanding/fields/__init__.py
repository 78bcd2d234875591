"""What a reply means to each type of field, one module a type."""

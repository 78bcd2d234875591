"""How a command, a hook or a server reaches the hub. It imports neither its server nor pydantic."""

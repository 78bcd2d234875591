"""What a host that has its own voice plugs in. `pipecat` and `livekit` each need their extra."""

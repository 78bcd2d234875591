"""What tests and benchmarks share: a virtual room, a browser, a hub, and sample inputs."""

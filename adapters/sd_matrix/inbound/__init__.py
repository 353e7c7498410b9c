"""What comes in: `sync` fetches events, and `listener` hands them to the core as inputs."""

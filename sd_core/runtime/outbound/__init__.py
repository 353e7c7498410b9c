"""From a step's replies to messages on a platform: queueing, merging, splitting and sending."""

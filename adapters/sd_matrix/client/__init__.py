"""The connection to the homeserver: requests, their answers, the login and the rate limit."""

"""What every variant shares. It is always on, and its hooks are called last.

It uses the same hooks as a plugin, but it is not one: it also imports private parts of
`sd_core.api` and the core's helpers, which may change in any release.
"""

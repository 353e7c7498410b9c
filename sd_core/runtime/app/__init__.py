"""The process: configuration, plugins, the event loop, and what adapters are given."""

"""End-to-end encryption: the keys of devices and of rooms."""

"""How the running bot is doing, for `status`, `/health`, `/metrics`, the log and systemd.

Nothing that leaves this folder holds a credential, a person's or room's name, or typed text.
"""

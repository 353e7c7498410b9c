"""Reads the files that admins and plugins write, and explains their mistakes."""

"""Slows a flood of commands down. Up to a limit, none of them is lost."""

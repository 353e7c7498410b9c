"""Inputs that wait, in a flood or for a file. Up to a limit, none of them is lost."""

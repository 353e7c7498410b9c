"""Survivors: how they join, what frightens them, how they leave play, and corrections."""

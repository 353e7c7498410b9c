"""Slows a flood of commands down, and loses none of it short of a bound."""

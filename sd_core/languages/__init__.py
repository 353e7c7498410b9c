"""Turns words into text, in English or in a language that a folder of TOML files translates."""

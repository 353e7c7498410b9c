"""Languages: folders of TOML files that translate phrases and the words that people type.

Nothing here reads a file, or imports Babel, until a language other than English is asked for.
"""

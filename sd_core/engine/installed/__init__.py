"""The rules that are installed, and the rulebooks that rooms make of them."""

"""Runs one step with no side effects: state, dice and time go in, and a result comes out."""

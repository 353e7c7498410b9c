"""The engine's own commands: choosing the rules, correcting a step, and help."""

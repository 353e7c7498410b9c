"""A game with no Zombie Master, and ideas for a game that has one."""

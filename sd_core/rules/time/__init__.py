"""Sessions, the Zombie Clock and the sanctuary."""

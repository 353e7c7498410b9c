"""What shows the game and changes nothing."""

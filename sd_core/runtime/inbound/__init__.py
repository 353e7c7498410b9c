"""Takes each input once, and works out whether it is a command, a choice or talk."""

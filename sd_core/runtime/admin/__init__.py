"""What the admin does to stored games, from outside the bot."""

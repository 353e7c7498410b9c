"""The people who run the bot: their alerts, and their command `/operator`."""

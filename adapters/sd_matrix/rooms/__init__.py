"""The rooms that the bot is in: their state, invitations and direct chats."""

"""What a message or a press is: a command, an answer or talk, and for which campaign."""

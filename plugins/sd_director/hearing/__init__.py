"""What players send: a tap, a command or a sentence."""

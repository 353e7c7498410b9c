"""Takes each input once, and works out what follows from it. `pipeline.py` is the way in.

holding     inputs that wait their turn in a flood, or wait for a file
changes     edits, reactions, and people and the bot coming and going
reading     a message or a press: a command, an answer or talk, and for which campaign
personal    the commands that are about a person or a chat, and not about a game
upkeep      what expires, and what follows damage or a restore
"""

"""Where a person's words are stored, and how they are taken out again.

eraser     takes words and names out of an entry, a campaign or an undo point
words      `/strike`, and a truth that is removed: every place that may repeat some words
requests   `/forgetme` and `forget`: what goes at once, and the jobs for the rest
jobs       does those jobs, a little at a time; `player` and `own_rules` do the largest
worker     runs them beside the games, and then compacts the file

A new table, or a new place that repeats what people write, must be added here.
"""

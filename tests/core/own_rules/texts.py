STARVING = """[starving]
about = "An empty larder frays the nerves."
[[starving.triggers]]
on = "tick"
if = { supplies = 0 }
then = { fear = 1 }
"""
SHELLS = """[shells.counters.shells]
each = true
start = 2
[shells.actions.reload]
about = "Fill the zugzwang"
then = { shells = 3 }
say = "{name} racks the quillon, and has {shells}."
"""

"""Each measure beside its baseline, in one run. A module's docstring gives its method."""

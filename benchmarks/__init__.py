"""Each measure beside its baseline, in one run. docs/performance.md gives the method."""

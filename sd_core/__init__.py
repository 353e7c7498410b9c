"""The referee: rules, engine and runtime, with no knowledge of any platform or variant."""

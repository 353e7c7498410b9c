"""A scene with approaches: its options, how they are shown, and what comes of one."""

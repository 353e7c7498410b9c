"""The moves that the shared rules and the variants both make, and the state that they share."""

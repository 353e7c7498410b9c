"""What a deck's `if`, `gain`, `cost` and `change` can say. Each kind is one record."""

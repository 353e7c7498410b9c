"""What the table is asked between scenes: the way on, a crossroads, and a survivor's question."""

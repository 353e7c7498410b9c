"""Everything with a side effect: the store, the queues, the timers and the bridge."""

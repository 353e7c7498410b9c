"""What goes out: `sender` turns parcels into events, and `writer` puts them into rooms."""

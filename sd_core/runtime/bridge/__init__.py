"""One campaign in several rooms: links, people with two accounts, and the relay of talk."""

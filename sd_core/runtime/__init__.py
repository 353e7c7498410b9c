"""Everything with a side effect. Each folder imports only those below it in this list.

app         the process: configuration, plugins, the event loop, and what adapters are given
operators   their alerts, and `/operator`
monitoring  how the bot is doing: `status`, `/health` and `/metrics`
admin       what the admin does to stored games
inbound     takes each input once, and works out what it is
bridge      linked rooms, and people with two accounts
step        runs the engine on a stored campaign, and stores the result
erasure     takes words, people and campaigns out of every place that has them
outbound    queues the replies, and later sends them
store       the SQLite file
system      the clock, dice, files, logs and threads
"""

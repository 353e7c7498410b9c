import gc

pytest_plugins = [
    "tests.support.admin",
    "tests.support.bot_api.fixtures",
    "tests.support.parties",
    "tests.support.shared_rules",
    "tests.support.chat_fixtures",
    "tests.support.synapse.fixtures",
]

# A run holds thousands of tests in memory, which each search for garbage would go through.
gc.set_threshold(50_000, 20, 20)

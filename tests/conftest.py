pytest_plugins = [
    "tests.support.admin",
    "tests.support.bot_api.fixtures",
    "tests.support.parties",
    "tests.support.chat_fixtures",
    "tests.support.synapse.fixtures",
]

pytest_plugins = [
    "tests.support.admin",
    "tests.support.parties",
    "tests.support.chat_fixtures",
    "tests.support.synapse.fixtures",
]

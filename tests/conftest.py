pytest_plugins = ["tests.support.synapse.fixtures"]

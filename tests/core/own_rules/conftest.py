import pytest


@pytest.fixture
def game(table):
    table.begin(ann="fast Nadia", bob="strong Rex")
    return table


@pytest.fixture
def send(game, tmp_path):
    def send(content, name="a.toml", **more):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return game.say("zed", "/rules add", file=path, **more)

    return send

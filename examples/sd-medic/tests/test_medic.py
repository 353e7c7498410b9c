import pytest

HIT, MISS = [2, 6, 1, 3], [2, 5, 1, 3]


@pytest.fixture(autouse=True)
def ward(table):
    table.begin("medic", ann="medic June", bob="strong Rex")
    table.say("zed", "/fix fear Rex 3")


def test_a_six_lowers_the_patients_fear(table):
    heard = table.say("ann", "/treat Rex", dice=HIT)
    assert heard.text == "June calms Rex. Fear falls to 2.\n2 6✓ 1 3"
    assert table.survivor("Rex").fear == 2


def test_a_medic_has_one_try_a_session(table):
    table.say("ann", "/treat Rex", dice=MISS)
    table.restart()
    assert table.say("ann", "/treat Rex", dice=HIT).ok is False
    assert table.survivor("Rex").fear == 3
    table.say("zed", "/end")
    table.say("zed", "/begin")
    assert table.say("ann", "/treat Rex", dice=HIT).ok


def test_undo_gives_the_try_back(table):
    table.say("ann", "/treat Rex", dice=MISS)
    table.say("zed", "/undo")
    assert table.say("ann", "/treat Rex", dice=HIT).ok


def test_only_a_medic_treats_and_only_someone_else_who_is_afraid(table):
    assert "not a medic" in table.say("bob", "/treat June").text
    assert "someone else" in table.say("ann", "/treat June").text
    table.say("zed", "/fix fear Rex 1")
    assert "1 already" in table.say("ann", "/treat Rex").text

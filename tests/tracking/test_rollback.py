"""On the store of 0.1.0, whose model `binary` has had the champions 7 and 1."""

import json
import sqlite3
from contextlib import closing

import pytest
from support import refusal, succeeds

from genevote.tracking.store import Store

pytestmark = pytest.mark.usefixtures("blank_reports")

PREDICT = ["predict", "model=binary", "dataset=binary_new.csv"]


@pytest.fixture
def client(released_store):
    return Store().client


def move_in_the_ui(client, *versions):
    for version in versions:
        client.set_registered_model_alias("binary", "champion", str(version))


def rolled_back(*keys):
    succeeds("rollback", "model=binary", *keys)
    return int(Store().client.get_registered_model("binary").aliases["champion"])


def test_a_history_of_0_1_0_is_followed(client):
    assert "never champion" in refusal("rollback", "model=binary", "version=3")
    assert "champion already" in refusal("rollback", "model=binary", "version=1")
    assert "no version 99" in refusal("rollback", "model=binary", "version=99")
    assert rolled_back() == 7
    assert "no earlier champion" in refusal("rollback", "model=binary")
    assert rolled_back("version=1") == 1
    assert rolled_back() == 7


def test_moves_in_the_ui_leave_a_gap(client):
    move_in_the_ui(client, 3, 4)
    assert "version=. Known earlier champions: 1, 7." in refusal("rollback", "model=binary")
    assert "it failed the validation" in refusal("rollback", "model=binary", "version=5")
    assert rolled_back("version=3") == 3
    assert "Known earlier champions: 1, 4, 7." in refusal("rollback", "model=binary")
    assert rolled_back("version=1") == 1
    assert rolled_back() == 7


@pytest.mark.parametrize(
    "command",
    [
        PREDICT,
        ["models"],
        ["validate", "model=binary/7", "dataset=binary_good.csv", "label=type"],
        ["promote", "model=binary/3"],
    ],
    ids=lambda command: command[0],
)
def test_each_command_records_the_champion_that_it_sees(client, command):
    move_in_the_ui(client, 3)
    succeeds(*command)
    move_in_the_ui(client, 4)
    assert "Known earlier champions: 1, 3, 7." in refusal("rollback", "model=binary")


def test_a_gap_that_0_1_0_did_not_mark_is_found(client):
    """This is what 0.1.0 left when version 4 was promoted over a 3 that was set in the UI."""
    move = json.dumps({"action": "promote", "from": "3", "to": "4"})
    for version in ("3", "4"):
        client.set_model_version_tag("binary", version, "move.20270101T000000.000000", move)
    client.set_registered_model_tag("binary", "champion_history", '["7", "1", "3", "4"]')
    move_in_the_ui(client, 4)
    assert rolled_back() == 3
    assert "moved outside genevote" in refusal("rollback", "model=binary")


def test_a_deleted_champion_is_no_gap_but_a_removed_alias_is(client):
    client.delete_model_version("binary", "1")
    assert rolled_back() == 7
    client.delete_registered_model_alias("binary", "champion")
    assert "Known earlier champions: 7." in refusal("rollback", "model=binary")
    assert rolled_back("version=7") == 7


def test_predict_needs_no_right_to_write(client, released_store):
    move_in_the_ui(client, 3)
    with closing(sqlite3.connect(released_store / "mlflow.db")) as database, database:
        for action in ("INSERT", "UPDATE"):
            database.execute(
                f"CREATE TRIGGER no_{action} BEFORE {action} ON registered_model_tags "
                "BEGIN SELECT RAISE(ABORT, 'permission denied'); END"
            )
    assert succeeds(*PREDICT).count("\n") == 29
    assert client.get_registered_model("binary").tags["champion_history"] == '["7", "1"]'

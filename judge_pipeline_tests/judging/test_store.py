import asyncio

import pytest

from judge_pipeline.judging.replies import from_completion
from judge_pipeline.judging.store import JOURNAL, ReplyStore, payments
from judge_pipeline_tests.judging.provider import chat

REPLY = from_completion(chat("one\u2028reply\r\n"), 1.5)
ABOUT = {"round": "2027-Q1", "candidate": "one", "purpose": "holdout", "cost": 1, "charged": 1}


@pytest.fixture
def store(tmp_path):
    return ReplyStore(tmp_path / "replies" / "judge", tmp_path / "lock")


def write(store, *keys):
    """Returns the journal as a kill just before the end would have left it."""

    async def writing():
        async with store.writing():
            for key in keys:
                store.add(REPLY, key=key, attempt=1, **ABOUT)
            return (store.folder / JOURNAL).read_bytes()

    return asyncio.run(writing())


def paid(store):
    return payments([store.folder.parent]).num_rows


def test_replies_end_in_one_parquet_file_and_read_back_unchanged(store):
    write(store, "a", "b")
    assert [path.suffix for path in store.folder.iterdir()] == [".parquet"]
    assert store.find(["a", "c"]) == {"a": [REPLY]}


def test_a_journal_torn_anywhere_keeps_its_whole_lines_and_can_be_added_to(store, tmp_path):
    journal = write(store, "a", "b")
    for length in range(0, len(journal), 37):
        torn = ReplyStore(tmp_path / str(length) / "judge", tmp_path / "lock")
        torn.folder.mkdir(parents=True)
        (torn.folder / JOURNAL).write_bytes(journal[:length])
        whole = ["a", "b"][: journal[: length + 1].count(b"\n")]
        assert sorted(torn.find("abc")) == whole
        write(torn, "c")
        assert sorted(torn.find("abc")) == [*whole, "c"]


def test_a_kill_between_sealing_and_deleting_the_journal_counts_nothing_twice(store):
    (store.folder / JOURNAL).write_bytes(write(store, "a", "b"))
    assert (paid(store), store.find("a")) == (2, {"a": [REPLY]})
    write(store, "c")
    assert paid(store) == 3


def test_a_killed_writers_scratch_file_is_cleared_away(store):
    write(store, "a")
    (store.folder / ".1234abcd.tmp").write_bytes(b"PAR1")
    write(store)
    assert len(list(store.folder.iterdir())) == 1

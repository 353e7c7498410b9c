"""What a plugin's file is made from."""

from contextlib import closing

from sd_core.api import Document, Variant, When, command
from sd_core.testing import Table


def test_the_entries_are_a_whole_sequence(tmp_path):
    @command("log", when=When.CAMPAIGN)
    def log(step, text):
        step.send_file("log", "The log.")

    def write(chronicle):
        entries, copy = chronicle.entries, list(chronicle.entries)
        assert len(entries) == len(copy) > 2
        assert (entries[-1], entries[1:], entries[::-2]) == (copy[-1], copy[1:], copy[::-2])
        pairs = list(zip(entries, reversed(entries), strict=True))
        assert pairs == list(zip(copy, reversed(copy), strict=True))
        return Document("log.txt", "text/plain", entries[-1].fields["text"].encode())

    wording = {"commands.log": "The log."}
    rule = Variant(
        name="log", about="A log.", commands=[log], files={"log": write}, wording=wording
    )
    with closing(Table(tmp_path, rules=[rule])) as table:
        table.begin("log", ann="fast Nadia")
        table.say("zed", "/narrate Rain.\nMore rain.")
        [sent] = table.say("ann", "/log").sent
    assert sent.parcel.file.content == b"Rain.\nMore rain."

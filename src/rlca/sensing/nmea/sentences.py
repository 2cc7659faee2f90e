"""Finding a sentence in a line, and checking it."""

import re
from typing import NamedTuple

from pynmeagps import calc_checksum

from rlca.sensing.reports import Skipped

MAX_LINE = 1024
"""Characters. The standard allows 82, to which tag blocks and loggers add."""

FRAGMENT_LIFE_S = 5.0
"""How long the sentences of one AIS message may take to come."""

# Between its delimiters a sentence has printable ASCII, less the delimiters.
_SENTENCE = re.compile(r"[$!]([A-Za-z0-9-]{4,10},[ \"#%-)+-~]*)(?:\*([0-9A-Fa-f]{2}))?")


class Sentence(NamedTuple):
    """A sentence whose checksum is right. `fields` follow the address; a proprietary one has the talker `P`."""

    talker: str
    kind: str
    fields: list[str]
    text: str
    before: str
    after: str


def find_sentence(line: str) -> Sentence:
    """The sentence in a line, with whatever a logger or a tag block put around it."""
    if len(line) > MAX_LINE:
        raise Skipped("line too long")
    match = _SENTENCE.search(line)
    if match is None:
        raise Skipped("not a sentence")
    while match[2] is None:
        # A sentence cut short by a dropout has the next one on the same line.
        match = _SENTENCE.search(line, match.end())
        if match is None:
            raise Skipped("no checksum")
    if calc_checksum(match[1]) != match[2].upper():
        raise Skipped("bad checksum")
    address, *fields = match[1].split(",")
    address = address.upper()
    split = 1 if address[0] == "P" else 2
    return Sentence(address[:split], address[split:], fields, match[0], line[: match.start()], line[match.end() :])

from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from evenhand.result import Status
from evenhand.sandbox.frames import HEAD, TAIL, Frames

MARKER = b"0123456789abcdef"
pieces = st.binary(max_size=20) | st.sampled_from([MARKER[:-1], MARKER[1:], b"\r", b"\n", b"\0", "é♠".encode()])
noise = st.lists(pieces, max_size=6).map(b"".join).filter(lambda data: MARKER not in data)
replies = st.lists(pieces | st.just(MARKER), max_size=6).map(lambda parts: b"".join(parts).replace(b"\n", b""))
cuts = st.lists(st.integers(0, 400), max_size=40)


def read(stream, cuts, output=10**9, reply=10**9):
    frames, found = Frames(MARKER), []
    for start, end in pairwise([0, *sorted(cuts), None]):
        chunk = stream[start:end]
        while (outcome := frames.feed(chunk, output, reply)) is not None:
            if isinstance(outcome, Status):
                return [*found, outcome]
            found.append((frames.take_printed(), outcome))
            chunk = b""
    frames.finish()
    return [*found, frames.take_printed()]


def text(data):
    return data.replace(b"\r\n", b"\n").decode("utf-8", "replace")


@given(st.lists(st.tuples(noise, replies), max_size=4), noise, cuts)
def test_any_bytes_in_any_chunks_come_out_as_they_went_in(exchanges, last_words, cuts):
    stream = b"".join(printed + MARKER + reply + b"\n" for printed, reply in exchanges) + last_words
    assert read(stream, cuts) == [*((text(printed), reply) for printed, reply in exchanges), text(last_words)]


@given(noise, replies, cuts, st.integers(-1, 1), st.integers(-1, 1))
def test_limits_are_exact_whatever_the_chunks(printed, reply, cuts, spare_output, spare_reply):
    printed, reply = printed + b"!", reply + b"!"
    outcome = read(printed + MARKER + reply + b"\n", cuts, len(printed) + spare_output, len(reply) + spare_reply)[0]
    if spare_output < 0:
        assert outcome is Status.OUTPUT_LIMIT
    elif spare_reply < 0:
        assert outcome is Status.REPLY_LIMIT
    else:
        assert outcome == (text(printed), reply)


def test_long_output_loses_only_its_middle():
    stream = b"a" * HEAD + b"b" * 100_000 + b"c" * TAIL
    assert read(stream, range(0, len(stream), 999)) == [f"{'a' * HEAD}\n[... 100,000 bytes left out ...]\n{'c' * TAIL}"]
    assert read(b"a" * (HEAD + TAIL), []) == ["a" * (HEAD + TAIL)]

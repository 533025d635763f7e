"""A text file as blocks of text, whatever its encoding and its line ends."""

import codecs
import gzip
import io
from collections.abc import Iterator
from typing import IO

from charset_normalizer import from_bytes

from debias_clr.errors import InputError
from debias_clr.sources.archive import File, opened

BYTES_AT_ONCE = 2**22
# Left to choose among all code pages, the library takes a lone `°` for Chinese. UTF-16 needs
# its byte-order mark, which Excel and SQL Server write.
ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]


def text_blocks(file: File) -> Iterator[str]:
    """Every line ends in a line feed. The first block that is not ASCII settles the encoding."""
    encoding, line_ends = "ascii", io.IncrementalNewlineDecoder(None, translate=True)
    with opened(file) as stream:
        plain = gzip.GzipFile(fileobj=stream) if file.name.lower().endswith(".gz") else stream
        try:
            for block in _byte_blocks(plain):
                if encoding == "ascii":
                    encoding = _encoding_of(block)
                    decoder = codecs.getincrementaldecoder(encoding)()
                yield line_ends.decode(decoder.decode(block).removeprefix("\ufeff"))
        except UnicodeError:
            raise InputError(
                f"{file.name}: the text is not all in one of UTF-8, UTF-16 and Windows-1252. "
                "Save it as UTF-8"
            ) from None
    yield line_ends.decode("", final=True)


def _encoding_of(block: bytes) -> str:
    # A table is no prose. These settings turn off the library's judgment of how the text reads,
    # which can take UTF-8 for Windows-1252, and leave it to what the whole block decodes as.
    match = from_bytes(
        block,
        cp_isolation=ENCODINGS,
        steps=1,
        chunk_size=1,
        threshold=10,
        language_threshold=10,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise UnicodeError
    return match.encoding


def _byte_blocks(stream: IO[bytes] | gzip.GzipFile) -> Iterator[bytes]:
    """Each is of an even length and ends in an ASCII byte, so that it cuts no character in two."""
    while block := stream.read(BYTES_AT_ONCE):
        ending = bytearray(block[-1:])
        while not ending[-1:].isascii() and (more := stream.read(2)):
            ending += more
        yield block + ending[1:]

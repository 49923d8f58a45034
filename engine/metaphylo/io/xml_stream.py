"""XML read as a stream of elements, with line numbers, in constant memory.

The parser is expat, which fetches nothing. A DOCTYPE, and so any entity, is refused; where a format
allows one that names a DTD, that stays a name.
"""

import re
from collections.abc import Callable, Mapping
from xml.parsers import expat

from metaphylo.errors import InputError
from metaphylo.io.files import File, quoted

MAX_DEPTH = 200
MAX_TAG_BYTES = 4 << 20
MAX_TAG_NAMES = 10_000
_CHUNK_BYTES = 1 << 20

Attributes = dict[str, str]


def has_root(file: File, root: str) -> bool:
    head = file.head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    tag = rb"<(!DOCTYPE\s+)?(\w+:)?%b[\s>\[]" % root.encode()
    return head.startswith(b"<") and bool(re.search(tag, head))


def without_prefixes(attributes: Attributes) -> Attributes:
    return {name.rpartition(":")[2]: value for name, value in attributes.items()}


class XmlStream:
    """Calls handlers by tag name. Prefixes, which differ from writer to writer, are ignored."""

    def __init__(self, file: File, max_depth: int = MAX_DEPTH, names_dtd: bool = False) -> None:
        self.file, self._max_depth, self._names_dtd = file, max_depth, names_dtd
        # Pasted text often starts with an empty line, which XML forbids before its declaration.
        self._content = file.content.lstrip()
        self._lines_skipped = file.content.count(b"\n", 0, len(file.content) - len(self._content))
        self._expat = expat.ParserCreate()
        self._expat.buffer_text = True
        self._expat.StartDoctypeDeclHandler = self._check_doctype

    @property
    def line(self) -> int:
        return self._lines_skipped + self._expat.CurrentLineNumber

    def error(self, cause: str) -> InputError:
        return self.file.error(cause, self.line)

    def send_text_to(self, receive: Callable[[str], object] | None) -> None:
        self._expat.CharacterDataHandler = receive

    def parse(
        self,
        root: str,
        starts: Mapping[str, Callable[[Attributes], object]],
        ends: Mapping[str, Callable[[], object]],
    ) -> None:
        on_start: dict[str, Callable[[Attributes], object] | None] = {}
        on_end: dict[str, Callable[[], object] | None] = {}
        depth = 0

        def meet(tag: str) -> None:
            name = tag.rpartition(":")[2]
            if not on_start and name != root:
                raise self.error(f"the XML starts with {quoted(tag)}, not with {root!r}")
            if len(on_start) >= MAX_TAG_NAMES:
                raise self.error(f"more than {MAX_TAG_NAMES:,} kinds of element")
            on_start[tag], on_end[tag] = starts.get(name), ends.get(name)

        def start(tag: str, attributes: Attributes) -> None:
            nonlocal depth
            depth += 1
            if depth > self._max_depth:
                raise self.error(f"elements are nested more than {self._max_depth} deep")
            if tag not in on_start:
                meet(tag)
            if handle := on_start[tag]:
                handle(attributes)

        def end(tag: str) -> None:
            nonlocal depth
            depth -= 1
            if handle := on_end[tag]:
                handle()

        self._expat.StartElementHandler, self._expat.EndElementHandler = start, end
        try:
            self._feed()
        finally:
            # The handlers form a cycle, which would hold the file until the next collection.
            del self._expat

    def _feed(self) -> None:
        fed = False
        try:
            for start in range(0, len(self._content), _CHUNK_BYTES):
                # expat reads an unfinished tag again with every chunk.
                if start - self._expat.CurrentByteIndex > MAX_TAG_BYTES:
                    raise self.error(f"a tag or comment is longer than {MAX_TAG_BYTES >> 20} MB")
                self._expat.Parse(self._content[start : start + _CHUNK_BYTES], False)
            fed = True
            self._expat.Parse(b"", True)
        except InputError:
            raise
        except expat.ExpatError as error:
            cause = f"broken XML: {expat.ErrorString(error.code)}"
            raise self.error("the file is cut short" if fed else cause) from error
        except (LookupError, ValueError) as error:
            raise self.error("the XML is in an unknown encoding") from error

    def _check_doctype(self, name: str, system: object, public: object, declares: bool) -> None:
        if not self._names_dtd:
            raise self.error("DTDs and XML entities are never read; remove the DOCTYPE")
        if declares:
            raise self.error("the DOCTYPE declares entities or other markup, which is never read")

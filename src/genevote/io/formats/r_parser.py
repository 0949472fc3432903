"""`rdata`'s parser, taught to step over the parts of a file at which it would stop.

A SummarizedExperiment from before 2020 carries compiled methods, and a workspace may hold anything.
None of it is data. `rdata` has no public way to pass over them, so pyproject.toml caps its version.
"""

from typing import Any

from rdata.parser import DEFAULT_ALTREP_MAP, RObject, RObjectInfo, RObjectType, parse_data
from rdata.parser._xdr import ParserXDR

from genevote.io.limits import check_memory

XDR = b"X\n"  # R's usual form; the others are rare, and left to `rdata` as it is
# R's numbers for the types in a file, from its serialize.c.
WEAK_REFERENCE, RAW, PERSISTENT, PACKAGE, BASE_NAMESPACE, UNBOUND = 23, 24, 247, 248, 250, 252
BYTECODE, REPEATED_CALL, FIRST_OF_REPEATED = 21, 243, 244
CALLS, CALLS_WITH_ATTRIBUTES = (2, 6), (239, 240)
HAS_ATTRIBUTES = 1 << 9


def parsed(content: bytes) -> RObject:
    """From the unpacked file, after the line that marks one of several objects."""
    if not content.startswith(XDR):
        return parse_data(content, altrep_constructor_dict=SHORT_FORMS).object
    stream = memoryview(content)[len(XDR) :]
    parser = _Parser(stream, expand_altrep=True, altrep_constructor_dict=SHORT_FORMS)
    return parser.parse_all().object


def _within_memory(name: bytes) -> Any:
    def expand(state: RObject) -> Any:
        check_memory(int(state.value[0]))
        return DEFAULT_ALTREP_MAP[name](state)

    return expand


# R stores 1:n by its ends, however long it is. Since 4.3 it wraps lists as it does vectors.
SHORT_FORMS = {
    **DEFAULT_ALTREP_MAP,
    **{name: _within_memory(name) for name in (b"compact_intseq", b"compact_realseq")},
    b"wrap_list": DEFAULT_ALTREP_MAP[b"wrap_real"],
}


class _Parser(ParserXDR):
    def parse_int(self) -> int:
        return int.from_bytes(self.parse_string(4), signed=True)

    def parse_string(self, length: int) -> bytes:
        content = self.file.read(length)
        if len(content) < length:
            raise EOFError("it ends in the midst of an object")
        return content

    def parse_R_object(
        self, reference_list: Any = None, bytecode_rep_list: Any = None, info_int: int | None = None
    ) -> RObject:
        references = [] if reference_list is None else reference_list
        flags = self.parse_int()
        kind = flags & 0xFF
        if kind not in (
            WEAK_REFERENCE,
            RAW,
            PERSISTENT,
            PACKAGE,
            BASE_NAMESPACE,
            UNBOUND,
            BYTECODE,
        ):
            self.file.seek(-4, 1)
            return super().parse_R_object(references)
        null = RObject(RObjectInfo(RObjectType.NILVALUE, False, False, False, 0, 0), None, None)
        if kind == RAW:
            self.parse_string(self.parse_int())
        elif kind == BYTECODE:
            self.parse_int()
            self._skip_bytecode(references)
        elif kind in (PERSISTENT, PACKAGE):
            self.parse_int()
            for _ in range(self.parse_int()):
                self.parse_R_object(references)
        if kind in (WEAK_REFERENCE, PERSISTENT, PACKAGE):
            references.append(null)
        if flags & HAS_ATTRIBUTES:
            self.parse_R_object(references)
        return null

    def _skip_bytecode(self, references: list[RObject]) -> None:
        self.parse_R_object(references)
        for _ in range(self.parse_int()):
            kind = self.parse_int()
            if kind == BYTECODE:
                self._skip_bytecode(references)
            else:
                self._skip_constant(kind, references)

    def _skip_constant(self, kind: int, references: list[RObject]) -> None:
        while kind in (*CALLS, *CALLS_WITH_ATTRIBUTES, FIRST_OF_REPEATED):
            if kind == FIRST_OF_REPEATED:
                _, kind = self.parse_int(), self.parse_int()
            if kind in CALLS_WITH_ATTRIBUTES:
                self.parse_R_object(references)
            self.parse_R_object(references)  # an argument's name, then its value, then the rest
            self._skip_constant(self.parse_int(), references)
            kind = self.parse_int()
        if kind == REPEATED_CALL:
            self.parse_int()
        else:
            self.parse_R_object(references)

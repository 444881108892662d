"""What a case compiles to, and from which lines, by the SPIR-V that `inspect --save-spirv` writes."""

import re
import struct
import subprocess
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

OP_STRING = 7
OP_LINE = 8
DEFINITION = re.compile(r"(?:#define|struct|\s*(?:const|shared|groupshared) \w+|\s+\w+(?= \w+\[[^=]*$)) (\w+)")

# A file's name without its folder, and a line's number.
Line = tuple[str, int]


def instructions(spirv: bytes) -> Iterator[tuple[int, bytes]]:
    at = 20
    while at < len(spirv):
        opcode, words = struct.unpack_from("<HH", spirv, at)
        yield opcode, spirv[at + 4 : at + 4 * words]
        at += 4 * words


def plain_text(spirv: bytes) -> str:
    """It leaves out how the ids are numbered and the declarations ordered, which even a change to dead code alters."""
    text = subprocess.run(
        ["spirv-dis", "--no-header", "--no-indent", "-"], input=spirv, capture_output=True, check=True
    )
    declarations, _, code = text.stdout.decode().partition("OpFunction ")
    numbers: dict[str, int] = {}
    code = re.sub(r"%\d+\b", lambda found: f"%{numbers.setdefault(found[0], len(numbers))}", code)
    declarations = re.sub(r"%\d+\b", lambda found: f"%{numbers.get(found[0])}", declarations)
    return "\n".join([*sorted(declarations.splitlines()), code])


def lines_with_code(spirv: bytes) -> set[Line]:
    files = {}
    lines = set()
    for opcode, operands in instructions(spirv):
        if opcode == OP_STRING:
            files[operands[:4]] = PurePosixPath(operands[4:].rstrip(b"\0").decode()).name
        elif opcode == OP_LINE:
            lines.add((files[operands[:4]], int.from_bytes(operands[4:8], "little")))
    return lines


def with_definitions(lines: set[Line], sources: list[Path]) -> set[Line]:
    """With the macros, structs, constants and arrays that those lines use, which have no code of their own."""
    texts = {(file.name, i): text for file in sources for i, text in enumerate(file.read_text().splitlines(), 1)}
    defined = {line: found[1] for line, text in texts.items() if (found := DEFINITION.match(text))}
    live: set[Line] = set()
    while lines:
        live |= lines
        used = {name for line in lines for name in re.findall(r"\w+", texts.get(line, "").split("//")[0])}
        lines = {line for line, name in defined.items() if name in used} - live
    return live

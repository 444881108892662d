"""Acts as slangc for one entry point. PyPI's slangpy has Slang's compiler as a library, but not the program."""

import ctypes
import importlib.util
import sys
from pathlib import Path


def load_slang() -> ctypes.CDLL:
    """Without importing slangpy, which would also load its graphics libraries."""
    package = importlib.util.find_spec("slangpy")
    if package and package.origin:
        for pattern in "libslang-compiler.*", "slang-compiler.dll", "libslang.*", "slang.dll":
            for library in sorted(Path(package.origin).parent.glob(pattern)):
                return ctypes.CDLL(str(library))
    sys.exit("slangpy is not installed")


def main(arguments: list[str]) -> int:
    slang = load_slang()
    slang.spGetBuildTagString.restype = slang.spGetDiagnosticOutput.restype = ctypes.c_char_p
    if arguments == ["-version"]:
        print(slang.spGetBuildTagString().decode())
        return 0

    for function in slang.spCreateSession, slang.spCreateCompileRequest, slang.spGetEntryPointCode:
        function.restype = ctypes.c_void_p
    request = ctypes.c_void_p(slang.spCreateCompileRequest(ctypes.c_void_p(slang.spCreateSession(None))))
    words = (ctypes.c_char_p * len(arguments))(*(word.encode(errors="surrogateescape") for word in arguments))
    failed = slang.spProcessCommandLineArguments(request, words, len(words)) < 0 or slang.spCompile(request) < 0
    sys.stderr.buffer.write(slang.spGetDiagnosticOutput(request))
    if failed:
        return 1
    size = ctypes.c_size_t()
    code = slang.spGetEntryPointCode(request, 0, ctypes.byref(size))
    Path(arguments[arguments.index("-o") + 1]).write_bytes(ctypes.string_at(code, size.value))
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

"""The mutants that are known to pass, each with the reason."""

import tomllib
from pathlib import Path

LIST = Path(__file__).with_name("survivors.toml")


def known_survivors() -> dict[tuple[str, str, str], str]:
    """The label of each, by its identity."""
    files = tomllib.loads(LIST.read_text())
    return {(file, each["was"], each["now"]): each["label"] for file, mutants in files.items() for each in mutants}

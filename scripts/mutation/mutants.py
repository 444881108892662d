"""Every mechanical mistake that can be made in a source, and a seeded draw of them."""

import hashlib
import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from .tokens import Token, split_bracket, tokens_of

BOUNDS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
PAIRS = {"+": "-", "&&": "||", "==": "!=", "<<": ">>", "&": "|", "/": "%", "min": "max"}
OPERATORS = PAIRS | {new: old for old, new in PAIRS.items()} | {"*": "+", "^": "|", "+=": "=", "-=": "+=", "|=": "="}
KEYWORDS = {"if", "else", "for", "while", "do", "switch", "case", "default"}
SYMMETRIC = {"min", "max", "either", "both", "uaddCarry"}

# The start and the end of some text, and what takes its place.
Edit = tuple[int, int, str]


@dataclass(frozen=True)
class Mutant:
    file: str  # From the repository's root.
    line: int
    kind: str
    was: str  # The lines that it changes, without their indentation and comments.
    now: str
    edit: Edit

    @property
    def identity(self) -> tuple[str, str, str]:
        """It stays the same when other lines change."""
        return self.file, self.was, self.now

    def apply(self, source: str) -> str:
        start, end, text = self.edit
        return source[:start] + text + source[end:]


def statements(tokens: list[Token]) -> Iterator[tuple[Token, Token]]:
    """The first and last tokens of each statement that declares nothing and returns no value."""
    for at, token in enumerate(tokens[1:-1], 1):
        before, after = tokens[at - 1], tokens[at + 1]
        if not token.in_braces or before.in_parentheses or before.text not in {";", "{", "}", ")", "else"}:
            continue
        if token.text in KEYWORDS or (token.text == "return" and after.text != ";"):
            continue
        if (token.is_name and not after.is_name) or token.text in {"++", "--"}:
            last = next((each for each in tokens[at:] if each.text in {";", "{", "}"}), token)
            if last.text == ";":
                yield token, last


def is_barrier(token: Token) -> bool:
    return "barrier" in token.text.lower()


def drop_barrier(tokens: list[Token], _source: str) -> Iterator[Edit]:
    return ((first.start, last.end, ";") for first, last in statements(tokens) if is_barrier(first))


def drop_statement(tokens: list[Token], _source: str) -> Iterator[Edit]:
    return ((first.start, last.end, ";") for first, last in statements(tokens) if not is_barrier(first))


def drop_condition(tokens: list[Token], _source: str) -> Iterator[Edit]:
    for at, token in enumerate(tokens):
        if token.text == "if":
            yield tokens[at + 1].end, tokens[split_bracket(tokens, at + 1)[-1]].start, "true"


def shift_bound(tokens: list[Token], _source: str) -> Iterator[Edit]:
    return ((token.start, token.end, BOUNDS[token.text]) for token in tokens if token.text in BOUNDS)


def shift_index(tokens: list[Token], source: str) -> Iterator[Edit]:
    """An array's declaration is only shortened, since a longer one does no harm."""
    for at, token in enumerate(tokens[2:], 2):
        if token.text != "[" or tokens[at + 1].text == "]":
            continue
        end = tokens[split_bracket(tokens, at)[-1]].start
        index = source[token.end : end]
        declares = tokens[at - 2].is_name and tokens[at - 2].text not in {"return", "else"}
        for shift in ["- 1"] if declares else ["- 1", "+ 1"]:
            yield token.end, end, f"{index if index.isalnum() else f'({index})'} {shift}"


def shift_number(tokens: list[Token], _source: str) -> Iterator[Edit]:
    for token in tokens:
        digits = token.text.removesuffix("u")
        if token.in_braces and digits.isdigit():
            for number in {abs(int(digits) - 1), int(digits) + 1}:
                yield token.start, token.end, token.text.replace(digits, str(number))


def swap_operands(tokens: list[Token], source: str) -> Iterator[Edit]:
    """The last two arguments of a call."""
    for at, token in enumerate(tokens[:-1]):
        if not token.in_braces or not token.is_name or token.text in KEYWORDS | SYMMETRIC or tokens[at + 1].text != "(":
            continue
        places = split_bracket(tokens, at + 1)
        if len(places) >= 3:
            before, comma, after = (tokens[place] for place in places[-3:])
            left, right = source[before.end : comma.start], source[comma.end : after.start]
            start = comma.start - len(left.lstrip())
            yield start, after.start, f"{right.strip()}, {left.strip()}"


def swap_operator(tokens: list[Token], _source: str) -> Iterator[Edit]:
    for at, token in enumerate(tokens[1:], 1):
        if token.text in OPERATORS and (token.is_name or tokens[at - 1].ends_operand):
            yield token.start, token.end, OPERATORS[token.text]


KINDS: list[Callable[[list[Token], str], Iterator[Edit]]] = [
    drop_barrier,
    drop_statement,
    drop_condition,
    shift_bound,
    shift_index,
    shift_number,
    swap_operands,
    swap_operator,
]


def lines_around(source: str, start: int, end: int) -> str:
    lines = source[source.rfind("\n", 0, start) + 1 : (source + "\n").find("\n", end)].splitlines()
    return " ".join(line.split("//")[0].strip() for line in lines)


def mutants_of(root: Path, file: str) -> list[Mutant]:
    source = (root / file).read_text()
    tokens = tokens_of(source)
    mutants = []
    seen: Counter[tuple[str, str]] = Counter()
    for kind in KINDS:
        for start, end, text in sorted(kind(tokens, source)):
            was = lines_around(source, start, end)
            now = lines_around(source[:start] + text + source[end:], start, start + len(text))
            seen[was, now] += 1
            if was != now:
                which = f" // {seen[was, now]}" if seen[was, now] > 1 else ""  # Of lines that are alike.
                line = source.count("\n", 0, start) + 1
                mutants.append(Mutant(file, line, kind.__name__, was + which, now, (start, end, text)))
    return mutants


def drawn(root: Path, files: list[str], seed: int) -> list[Mutant]:
    """All their mutants in a random order, in which each file has the same chance to come next.

    A mutant's place comes from a hash of itself, so an edit to one line leaves the rest of a sample as it was.
    """
    places = {}
    for file in files:
        mutants = mutants_of(root, file)
        for mutant in mutants:
            digest = hashlib.sha256(repr((seed, mutant.identity)).encode()).digest()
            places[mutant] = -math.log((int.from_bytes(digest[:6]) + 1) / 2**48) * len(mutants)
    return sorted(places, key=places.__getitem__)

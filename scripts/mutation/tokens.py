"""Splits a GLSL or HLSL source into the tokens that may be mutated."""

import re
from dataclasses import dataclass

# What must stay as it is: comments, attributes, layouts, and directives other than a macro's body.
FIXED = r"""//[^\n]* | /\*.*?\*/ | \[\[.*?\]\] | \[numthreads.*?\] | \b(?:layout|register)\s*\(.*?\)
          | ^[ \t]*\#[ \t]*define[ \t]+\w+(?:\(.*?\))? | ^[ \t]*\#(?:\\\n|[^\n])*"""
TOKEN = r"\d[\w.]*(?:(?<=[eE])[-+]\d+)? | \w+ | <<=? | >>=? | \+\+ | -- | && | \|\| | \#\# | [-+*/%&|^<>=!]= | \S"
PATTERN = re.compile(f"(?:{FIXED})|(?P<token>{TOKEN})", re.VERBOSE | re.DOTALL | re.MULTILINE)
CLOSING = {"(": ")", "[": "]", "{": "}"}


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    end: int
    in_braces: bool
    in_parentheses: bool

    @property
    def is_name(self) -> bool:
        return self.text.isidentifier()

    @property
    def ends_operand(self) -> bool:
        return self.text != "return" and (self.text[0].isalnum() or self.text[0] in "_)]")


def tokens_of(source: str) -> list[Token]:
    tokens = []
    braces = parentheses = 0
    for match in PATTERN.finditer(source):
        if text := match["token"]:
            braces += (text == "{") - (text == "}")
            parentheses += (text == "(") - (text == ")")
            tokens.append(Token(text, match.start(), match.end(), braces > 0, parentheses > 0))
    return tokens


def split_bracket(tokens: list[Token], opening: int) -> list[int]:
    """The places of an opening bracket, of the commas directly inside it, and of its closing bracket."""
    places = [opening]
    depth = 0
    for at in range(opening, len(tokens)):
        text = tokens[at].text
        depth += (text in CLOSING) - (text in CLOSING.values())
        if depth == 0:
            return [*places, at]
        if depth == 1 and text == ",":
            places.append(at)
    return [*places, len(tokens) - 1]

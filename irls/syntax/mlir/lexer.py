"""How MLIR spells its names, strings, numbers and comments. No other module spells them."""

from __future__ import annotations

import re

from irls.syntax import masking, tokens
from irls.syntax.masking import Masker, nested

# An escaped quote starts no string, or a line of them would be scanned once for each.
QUOTED = r'"(?<!\\")(?:[^"\\\n]++|\\.)*+"'
NAME_CHARACTER = r"[\w$.-]"
SUFFIX = rf"(?:\d++|[A-Za-z$._-]{NAME_CHARACTER}*+)"
"""What follows the `%` of a value or the `^` of a block."""
WORD_CHARACTER = r"[\w$.]"
WORD = rf"[A-Za-z_]{WORD_CHARACTER}*+"
VALUE = rf"%{SUFFIX}(?:#\d+)?"
BLOCK = rf"\^{SUFFIX}"
NUMBERED_LOCAL = r"(?:%|%arg|\^bb)\d+"
"""A value or a block that the printer numbered."""
UP_TO_NUMBER = r"[%^!#]\w*\d"
"""A value, block or alias, roughly, up to its last digit. LLVM IR's numbered names fit it too."""
VALUE_OR_TYPE_START = r"[%!]\w"
SYMBOL = rf"@(?:{WORD_CHARACTER}++|{QUOTED})"
ALIAS_NAME = r"[A-Za-z_][\w$-]*+(?![.<])"
"""What follows the `#` or `!` of an alias. With a dot or parameters, it is a dialect's name."""
DIALECT_TERM = rf"[!#]\w++[.<]{WORD}"
"""The start of a dialect's type or attribute, up to its mnemonic."""
COMMENT = "//.*"
OPERATION_NAME = re.compile(rf'"[\w$-]+\.{NAME_CHARACTER}+"')
"""As the generic form writes it."""
SCALAR_TYPE = re.compile(r"(?:[su]?i\d+|index|none|b?f\d+\w*|tf32)\Z")
_NUMBER_TAIL = r"[\w.]*+(?:(?<=[eE])[+-]\d+)?"
_DIMENSIONS = r"(?:(?:\d++|[?*]|\[\d++\])x(?<!\b0x))++"

# An unclosed string takes the rest of its line, but for a brace that opens a region.
SHAPE_TOKEN = rf'[!#]?{WORD}|"[^"]*"|".*[^{{\s]|->|<-(?= )|::|[<>=]=|(?<= )< |[^\s\x0f]'

# Text nested deeper than these patterns reach stays in the shape, and its inside is masked.
MASKER = Masker(
    (
        VALUE,
        r"<(?<=\w<)" + nested("<", ">", rf'[^<>"%-]++|->?|[<>]=|{QUOTED}', 10),
        # The name of an operation in generic form belongs to the shape.
        rf'"(?!{NAME_CHARACTER}*+"\s*\()(?<!{NAME_CHARACTER}")' + QUOTED[1:],
        SYMBOL,
        BLOCK,
        f"#{ALIAS_NAME}",
        f"!{ALIAS_NAME}",
        r"\((?<=\bloc\()" + nested(r"\(", r"\)", rf'[^()"%]++|{QUOTED}', 4),
        # The attributes of parameters come in so many combinations that they double the shapes.
        r"\{llvm\.[\w., =:]*+\}(?=[,)])",
        # So do the lists of a function's string attributes, which are half of its header.
        rf"\[(?<=passthrough = \[)(?:{QUOTED}|, |\[{QUOTED}, {QUOTED}\])*+\]",
        COMMENT,
    ),
    {
        "%": masking.VALUE,
        "<": masking.PARAMETERS,
        '"': masking.STRING,
        "@": masking.SYMBOL,
        "^": masking.BLOCK,
        **dict.fromkeys("#!", masking.ALIAS),
        "(": masking.LOCATION,
        **dict.fromkeys("{[", masking.ATTRIBUTES),
        "/": masking.COMMENT,
    },
    rf"(?<![\w.$]\d){_NUMBER_TAIL}",
)

MLIR = tokens.Lexer(
    spellings={
        masking.COMMENT: COMMENT,
        masking.BLOCK: BLOCK,
        masking.STRING: QUOTED,
        masking.VALUE: VALUE,
        masking.SYMBOL: SYMBOL,
        masking.ALIAS: f"[#!]{ALIAS_NAME}",
        masking.NUMBER: rf"{_DIMENSIONS}|-?\d{_NUMBER_TAIL}",
        tokens.WORD: f"[#!]?{WORD}",
        tokens.PUNCTUATION: r"->|::|==|\S",
        tokens.LOCAL: f"[%^]{SUFFIX}",
    },
    name_character=NAME_CHARACTER,
    code=rf'(?:[^"/]++|{QUOTED}|/(?!/))*+',
    outer_names=f"{SYMBOL}(?:::{SYMBOL})*|#{ALIAS_NAME}|!{ALIAS_NAME}|{QUOTED}|{COMMENT}",
    unfinished=r'((?:@[\w$.]+::)*)(@"[^"]*|[%^@!#][-\w$.#]*|(?<![\w.])[\w.$]*)\Z',
    new_names=(
        ("[%^]", SUFFIX, "a number, or letters, digits and `$._-` that start with no digit"),
        (
            "[#!]",
            r"[A-Za-z_][\w$]*",
            "letters, digits, `_` and `$` that start with a letter or `_`",
        ),
        (
            "@",
            rf'{WORD}|"(?:[^"\\\x00-\x1f]|\\(?!00)[0-9A-Fa-f]{{2}})+"',
            "letters, digits and `$._` that start with a letter, or put it in double quotes",
        ),
    ),
)

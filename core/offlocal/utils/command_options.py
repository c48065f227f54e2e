"""Split a program's arguments into options and operands, as getopt-style parsers do."""

from collections.abc import Iterator, Sequence


class CommandOptions:
    """`value_options` lists, separated by spaces, the options that take a value. Any other is a flag.

    With `max_operands`, the next operand and everything after it go to `remainder`, as for `sudo COMMAND`.
    """

    def __init__(
        self, arguments: Sequence[str], value_options: str = "", *, max_operands: int | None = None
    ) -> None:
        self.options: list[tuple[str, str | None]] = []
        self.operands: list[str] = []
        self.remainder: list[str] = []
        """The arguments after `--`, or after `max_operands` operands."""
        self._value_options = frozenset(value_options.split())
        words = iter(arguments)
        for word in words:
            if word == "--":
                self.remainder = list(words)
            elif word.startswith("--"):
                name, separator, value = word.partition("=")
                if name in self._value_options and not separator:
                    self.options.append((name, next(words, "")))
                else:
                    self.options.append((name, value if separator else None))
            elif word.startswith("-") and word != "-":
                self._add_short_options(word, words)
            elif len(self.operands) == max_operands:
                self.remainder = [word, *words]
            else:
                self.operands.append(word)

    def has(self, *names: str) -> bool:
        """Whether one of the options is given, other than as `--name=false`."""
        return any(name in names and value != "false" for name, value in self.options)

    def get(self, *names: str) -> str | None:
        """The value of the last of these options."""
        return next(reversed(self.get_all(*names)), None)

    def get_all(self, *names: str) -> list[str]:
        return [value for name, value in self.options if name in names and value is not None]

    def get_operand(self, index: int) -> str:
        """The operand at `index`, or an empty string."""
        return self.operands[index] if index < len(self.operands) else ""

    def _add_short_options(self, word: str, following_words: Iterator[str]) -> None:
        for index, letter in enumerate(word[1:], 2):
            if (name := f"-{letter}") in self._value_options:
                # `-e=name` means `name`, but the value of `cut -d=` is the sign itself.
                value = word[index:].removeprefix("=") or word[index:]
                self.options.append((name, value or next(following_words, "")))
                return
            self.options.append((name, None))

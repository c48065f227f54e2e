"""Translation. The source text is English, and `locales/` maps it to other languages."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

LANGUAGES = {"en": "English", "zh-CN": "简体中文"}

_SENTENCE_BOUNDARY_PATTERN = re.compile(r"(?<=\.) (?=[A-Z])")
_MAX_MATCHED_LENGTH = 300


def select_language(preference: str | None, accept_language: str) -> str:
    """The person's `preference`, else the first supported language in the Accept-Language header."""
    if preference in LANGUAGES:
        return preference
    languages_by_prefix = {language[:2]: language for language in LANGUAGES}
    prefixes = (item.strip()[:2].lower() for item in accept_language.split(","))
    return next((languages_by_prefix[prefix] for prefix in prefixes if prefix in languages_by_prefix), "en")


@cache
def load_translations(language: str) -> dict[str, str]:
    if language == "en":
        return {}
    return tomllib.loads((files(__package__) / "locales" / f"{language}.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Translator:
    language: str

    def translate(self, text: str, /, **values: object) -> str:
        translation = load_translations(self.language).get(text, text)
        return translation.format(**values) if values else translation

    def translate_message(self, message: str) -> str:
        """Translate a message from the core, whose values are already filled in, sentence by sentence."""
        if message in load_translations(self.language):
            return self.translate(message)
        return " ".join(map(self._translate_sentence, _SENTENCE_BOUNDARY_PATTERN.split(message)))

    def _translate_sentence(self, sentence: str) -> str:
        if sentence not in load_translations(self.language) and len(sentence) <= _MAX_MATCHED_LENGTH:
            for pattern, translation in _compile_templates(self.language):
                if match := pattern.fullmatch(sentence):
                    return translation.format(**match.groupdict())
        return self.translate(sentence)


@cache
def _compile_templates(language: str) -> list[tuple[re.Pattern[str], str]]:
    """A pattern for each sentence with placeholders, and its translation."""
    return [
        (re.compile(re.sub(r"\\{(\w+)\\}", r"(?P<\1>.+)", re.escape(text))), translation)
        for text, translation in load_translations(language).items()
        if "{" in text and text.endswith(".")
    ]

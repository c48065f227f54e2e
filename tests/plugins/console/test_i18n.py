from importlib import import_module
from string import Formatter

import pytest

from offlocal_console import i18n
from offlocal_console.resource_fields import list_resource_fields
from tests.plugins.console.source_texts import collect_source_texts


def test_all_of_the_consoles_text_is_translated():
    def list_placeholders(text):
        return {name for _, name, _, _ in Formatter().parse(text) if name}

    chinese = i18n.load_translations("zh-CN")
    assert collect_source_texts() - set(chinese) == set()
    assert [text for text in chinese if list_placeholders(text) != list_placeholders(chinese[text])] == []


@pytest.mark.parametrize(
    ("preference", "accept_language", "expected"),
    [
        (None, "zh-CN,en;q=0.9", "zh-CN"),
        (None, "de, en-GB, zh", "en"),
        ("en", "zh", "en"),
        ("../x", "", "en"),
    ],
)
def test_the_language_is_the_persons_choice_or_the_browsers(preference, accept_language, expected):
    assert i18n.select_language(preference, accept_language) == expected


@pytest.mark.parametrize("name", ["github", "railway", "stripe", "supabase", "vercel"])
def test_every_mapping_field_has_translated_help(name):
    fields = list_resource_fields(import_module(f"offlocal_{name}").provider.spec)
    assert {field.description for field in fields} - set(i18n.load_translations("zh-CN")) == set()

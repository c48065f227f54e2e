"""Seeded properties of the parser and the interpreter, with bash as the reference."""

import shlex
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offlocal import plugin
from offlocal_shell.errors import AnalysisError
from offlocal_shell.interpreter import files
from offlocal_shell.interpreter.evaluator import Interpreter
from offlocal_shell.interpreter.state import ShellState
from offlocal_shell.prefilter import Prefilter
from offlocal_shell.triggers import Triggers

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=200)
DIRECTORY = Path(Path.cwd().anchor, "no-such-directory")
ARGUMENTS = st.lists(st.text("ab -='\"$;|&#\\\n(){}<é", max_size=6), max_size=3)
TOKENS = [
    *"'\"`$(){}[]<>|&;\\#=*~ \n",
    "<<",
    "<<-",
    "EOF",
    "a",
    "if",
    "then",
    "fi",
    "cd",
    "cat",
    "sed",
    "npm",
]
# In each template, SCRIPT is a script, QUOTED is that script as one word, and LINES is it as a here-document.
RUNNING_TEMPLATES = [
    "true && {\nSCRIPT\n}",
    "(\nSCRIPT\n) 2>/dev/null",
    ": | cat | cat\nSCRIPT\necho b >/dev/null",
    "if true; then\nSCRIPT\nfi",
    "for item in a; do\nSCRIPT\ndone",
    "case a in b) ;; a)\nSCRIPT\n;; esac",
    "run() {\nSCRIPT\n}; run",
    "bash -c QUOTED",
    "env A=1 bash -c QUOTED",
    "eval QUOTED",
    'text=QUOTED; eval "$text"',
    "printf %s QUOTED | bash",
    "bash <<'END' 2>&1 | cat\nLINES",
]
INERT_TEMPLATES = [": QUOTED", "cat <<'END' >/dev/null\nLINES", "bash -n -c QUOTED", "never() {\nSCRIPT\n}"]


def quote_with_double_quotes(text):
    return '"' + "".join(f"\\{character}" if character in '"$\\' else character for character in text) + '"'


def wrap_script(script, template):
    delimiter = f"END{len(script)}"
    template = template.replace("END", delimiter).replace("run", f"run{len(script)}")
    for name, value in [
        ("SCRIPT", script),
        ("QUOTED", shlex.quote(script)),
        ("LINES", f"{script}\n{delimiter}"),
    ]:
        if name in template:
            return template.replace(name, value)
    raise ValueError(template)


@st.composite
def build_scripts(draw, templates):
    arguments, quote = draw(ARGUMENTS), draw(st.sampled_from([shlex.quote, quote_with_double_quotes]))
    script = " ".join(["probe", *map(quote, arguments)])
    for template in draw(st.lists(st.sampled_from(templates), max_size=3)):
        script = wrap_script(script, template)
    return script, arguments


def list_probe_calls(script):
    calls = []
    interpreter = Interpreter(
        lambda process: calls.append(process.arguments) if process.program == "probe" else None
    )
    interpreter.run_script(script, ShellState(DIRECTORY, {}))
    return calls


@SEEDED
@given(build_scripts(RUNNING_TEMPLATES))
def test_a_wrapped_program_passes_the_prefilter_and_is_found_with_its_arguments(case):
    script, arguments = case
    assert Prefilter(Triggers({"probe": []}, []), {}).may_be_relevant(script, DIRECTORY)
    assert list_probe_calls(script) == [arguments]


@SEEDED
@given(build_scripts(RUNNING_TEMPLATES), st.sampled_from(INERT_TEMPLATES))
def test_text_that_does_not_run_is_no_call(case, template):
    assert list_probe_calls(wrap_script(case[0], template)) == []


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@settings(SEEDED, max_examples=60)
@given(build_scripts(RUNNING_TEMPLATES + INERT_TEMPLATES))
def test_bash_makes_the_same_calls(case):
    definition = "probe() { printf '%s\\0' call \"$@\"; }; export -f probe\n"
    output = subprocess.check_output(["bash", "-c", definition + case[0]]).decode()
    expected_words = [word for arguments in list_probe_calls(case[0]) for word in ("call", *arguments)]
    assert output.split("\0")[:-1] == expected_words


@settings(SEEDED, max_examples=500)
@given(st.lists(st.sampled_from(TOKENS)))
def test_any_text_is_interpreted_or_rejected(tokens):
    with suppress(AnalysisError):
        assert list_probe_calls("".join(tokens)) == []


def test_the_interpreter_and_the_plugins_share_one_marker():
    assert files.UNKNOWN_TEXT == plugin.UNKNOWN_TEXT

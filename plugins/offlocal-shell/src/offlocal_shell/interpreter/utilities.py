"""The text and file utilities with which agents build SQL, load env files and move files around."""

import json
import re
import shlex
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from offlocal.utils.command_options import CommandOptions
from offlocal_shell.interpreter.files import UNKNOWN_TEXT
from offlocal_shell.interpreter.process import Process
from offlocal_shell.interpreter.state import Outcome
from offlocal_shell.syntax.parser import unescape_text

_FORMAT_DIRECTIVE = re.compile(r"%[-\d.]*[a-z]")
# Without groups and with few repetitions, no pattern can backtrack for long.
_SIMPLE_PATTERN = re.compile(r"[^(){}*+]*(?:[*+][^(){}*+]*){0,2}")


def _echo_arguments(process: Process) -> Outcome:
    arguments, flags = process.arguments, ""
    while arguments and re.fullmatch(r"-[neE]+", arguments[0]):
        flags, arguments = flags + arguments[0], arguments[1:]
    text = " ".join(arguments) + ("" if "n" in flags else "\n")
    return Outcome(unescape_text(text) if "e" in flags else text, succeeded=True)


def _format_arguments(process: Process) -> Outcome:
    template, *values = process.arguments or [""]
    template, outputs = unescape_text(template), []
    count = len(_FORMAT_DIRECTIVE.findall(template))
    for start in range(0, len(values) if count and values else 1, count or 1):
        batch = iter(values[start : start + count])
        outputs.append(_FORMAT_DIRECTIVE.sub(lambda _, batch=batch: next(batch, ""), template))  # type: ignore[misc]
    return Outcome("".join(outputs).replace("%%", "%"), succeeded=True)


def _concatenate_files(process: Process) -> Outcome:
    return Outcome(process.read_input(process.parse_options().operands))


def _duplicate_input(process: Process) -> Outcome:
    options, text = process.parse_options(), process.read_input(())
    for path in options.operands:
        previous_text = process.read_file(path) if options.has("-a", "--append") else None
        process.files.write(process.state.directory / path, (previous_text or "") + text)
    return Outcome(text)


def _copy_files(process: Process) -> Outcome:
    *sources, destination = process.parse_options().operands or [""]
    directory = process.state.directory
    for source in sources:
        path = directory / destination
        if destination.endswith("/") or path.is_dir():
            path /= Path(source).name
        if not (directory / source).is_dir():
            process.files.write(path, process.read_input([source]))
            if process.program == "mv":
                process.files.write(directory / source, None)
    return Outcome("")


def _remove_files(process: Process) -> Outcome:
    for path in process.parse_options().operands:
        process.files.write(process.state.directory / path, None)
    return Outcome("")


def _filter_lines(process: Process) -> Outcome:
    options = process.parse_options("-e -m -A -B -C --include --exclude")
    patterns = options.get_all("-e") or options.operands[:1]
    paths = options.operands if options.has("-e") else options.operands[1:]
    pattern = "|".join(patterns).replace("\\|", "|").replace("[[:space:]]", r"\s")
    is_supported = all(
        name in ("-v", "-E", "-e", "-h", "-i", "-m", "-w", "-s") for name, _ in options.options
    )
    if (
        not is_supported
        or len(paths) > 1
        or not _SIMPLE_PATTERN.fullmatch(re.sub(r"[()](?![*+])", "", pattern))
    ):
        return Outcome()
    try:
        regex = re.compile(rf"\b(?:{pattern})\b" if options.has("-w") else pattern, options.has("-i") * re.I)
    except re.PatternError:
        return Outcome()
    if UNKNOWN_TEXT in (text := process.read_input(paths)) + pattern:
        return Outcome()
    lines = [line for line in text.splitlines(keepends=True) if bool(regex.search(line)) != options.has("-v")]
    return Outcome("".join(lines[:1] if options.get("-m") == "1" else lines))


def _cut_fields(process: Process) -> Outcome:
    options = process.parse_options("-d -f --delimiter --fields")
    delimiter = options.get("-d", "--delimiter") or "\t"
    match = re.fullmatch(r"([1-9]\d*)(-?)", options.get("-f", "--fields") or "")
    if not match:
        return Outcome()
    fields = slice(int(match[1]) - 1, None if match[2] else int(match[1]))
    lines = process.read_input(options.operands).splitlines()
    return Outcome(
        "".join(
            (delimiter.join(line.split(delimiter)[fields]) if delimiter in line else line) + "\n"
            for line in lines
        )
    )


def _print_field(process: Process) -> Outcome:
    """Supports awk's `/LITERAL/ {print $N}`."""
    options = process.parse_options("-F")
    match = re.fullmatch(r"(?:/(\^?[\w=]+)/)?\s*\{\s*print \$([1-9])\s*\}", options.get_operand(0))
    if not match or UNKNOWN_TEXT in (text := process.read_input(options.operands[1:])):
        return Outcome()
    rows = [
        line.split(options.get("-F") or None) for line in text.splitlines() if re.search(match[1] or "", line)
    ]
    return Outcome("".join("".join(row[int(match[2]) - 1 : int(match[2])]) + "\n" for row in rows))


def _delete_characters(process: Process) -> Outcome:
    match process.arguments:
        case ["-d", characters] if "[:" not in characters:
            return Outcome(process.read_input(()).translate(str.maketrans("", "", unescape_text(characters))))
    return Outcome()


def _select_lines(process: Process) -> Outcome:
    match re.fullmatch(r"-n? ?(\d+)(?: (\S+))?", " ".join(process.arguments)):
        case re.Match() as match:
            lines = process.read_input([match[2]] if match[2] else []).splitlines(keepends=True)
            count = int(match[1])
            return Outcome("".join(lines[:count] if process.program == "head" else lines[-count:]))
    return Outcome()


def _edit_stream(process: Process) -> Outcome:
    """Supports `s/LITERAL/TEXT/` and `/^LITERAL/d`. Any other script gives unknown text."""
    options = process.parse_options("-e --expression")
    operands = [operand for operand in options.operands if operand]
    scripts = options.get_all("-e", "--expression") or operands[:1]
    paths = operands if options.has("-e", "--expression") else operands[1:]
    overwrites_files = options.has("-i", "--in-place")
    for batch in [[path] for path in paths] if overwrites_files else [paths]:
        text = process.read_input(batch)
        for script in scripts:
            text = _apply_sed_script(script, text, only_matches=options.has("-n"))
        if not overwrites_files:
            return Outcome(text)
        process.files.write(process.state.directory / batch[0], text)
    return Outcome("")


def _apply_sed_script(script: str, text: str, *, only_matches: bool) -> str:
    if match := re.fullmatch(r"/(\^?[\w#=]*\$?)/d", script):
        return "".join(line + "\n" for line in text.splitlines() if not re.search(match[1], line))
    if match := re.fullmatch(r"s([/|#])(\^?[\w=\"' .-]+(?:\.\*)?)\1([^\\&]*)\1([gp]*)", script):
        lines = [line for line in text.splitlines() if not only_matches or re.search(match[2], line)]
        return "".join(
            re.sub(match[2], match[3], line, count=int("g" not in match[4])) + "\n" for line in lines
        )
    return UNKNOWN_TEXT


def _build_json(process: Process) -> Outcome:
    """Supports the flat objects that wrap a request body, as in `jq -n --arg q TEXT '{query: $q}'`."""
    values, remaining, arguments = {}, [], iter(process.arguments)
    for argument in arguments:
        if argument in ("--arg", "--rawfile"):
            name, value = next(arguments, ""), next(arguments, "")
            values[f"${name}"] = value if argument == "--arg" else process.read_input([value])
        else:
            remaining.append(argument)
    options = CommandOptions(remaining)
    if options.has("-R", "--raw-input"):
        values["."] = process.read_input(options.operands[1:])
    if (template := options.get_operand(0).strip()) == "." and "." in values:
        return Outcome(json.dumps(values["."], ensure_ascii=False))
    if not template.startswith("{"):
        return Outcome()
    fields = {
        name: reference.strip('"') if reference[0] == '"' else values.get(reference, UNKNOWN_TEXT)
        for name, reference in re.findall(r'(\w+)"?\s*:\s*("[^"]*"|[^\s,}]+)', template)
    }
    return Outcome(json.dumps(fields, ensure_ascii=False))


def _run_per_argument(process: Process) -> Outcome:
    options = process.parse_options("-I -n -L -P -d -s -a --max-args --max-procs", max_operands=0)
    command, text = options.remainder or ["echo"], process.read_input(options.get_all("-a"))
    if placeholder := options.get("-I"):
        commands = [[word.replace(placeholder, line) for word in command] for line in text.splitlines()]
    else:
        try:
            items = shlex.split(text)
        except ValueError:
            items = [UNKNOWN_TEXT]
        is_single = options.get("-n", "-L", "--max-args") == "1"
        commands = [[*command, item] for item in items] if is_single else [[*command, *items]]
    outcomes = [process.interpreter.run_words(words, process.state.fork(), None) for words in commands]
    return Outcome("".join(outcome.output for outcome in outcomes))


def _run_per_file(process: Process) -> Outcome:
    command: list[str] | None = None
    for argument in process.arguments:
        if command is None:
            command = [] if argument in ("-exec", "-execdir", "-ok") else None
        elif argument in (";", "+"):
            process.start_child(command)
            command = None
        else:
            command.append(argument.replace("{}", UNKNOWN_TEXT))
    return Outcome()


def _transform_path(process: Process) -> Outcome:
    path = PurePosixPath(process.arguments[-1] if process.arguments else "")
    if process.program in ("realpath", "readlink"):
        return Outcome(f"{process.state.directory / path}\n")
    if process.program == "dirname" and UNKNOWN_TEXT not in str(path):
        return Outcome(f"{path.parent}\n")
    return Outcome()


def _print_variable(process: Process) -> Outcome:
    return Outcome(process.state.environ.get("".join(process.arguments), UNKNOWN_TEXT))


UTILITIES: dict[str, Callable[[Process], Outcome]] = {
    **dict.fromkeys(("cp", "mv", "ln"), _copy_files),
    **dict.fromkeys(("grep", "egrep"), _filter_lines),
    **dict.fromkeys(("head", "tail"), _select_lines),
    **dict.fromkeys(("dirname", "realpath", "readlink"), _transform_path),
    "echo": _echo_arguments,
    "printf": _format_arguments,
    "cat": _concatenate_files,
    "tee": _duplicate_input,
    "rm": _remove_files,
    "awk": _print_field,
    "cut": _cut_fields,
    "tr": _delete_characters,
    "sed": _edit_stream,
    "jq": _build_json,
    "xargs": _run_per_argument,
    "find": _run_per_file,
    "printenv": _print_variable,
    "which": lambda process: Outcome("".join(process.arguments[-1:])),
    # Naming a migration file with `$(date +%s)` must not make its path unknown.
    "date": lambda process: Outcome("99999999999999\n"),
}

"""The repository tools over stdio in a large repository, beside bare git and npm's filesystem server."""

import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.measurement import print_amount, print_ratio, select_size, time_interleaved
from benchmarks.stdio_client import StdioClient, build_node_command
from offlocal.settings import find_executable

RARE, COMMON = "apply_discount", "line_total"
SMALL, LONG, DIRECTORY = "package000/module001.py", "long.py", "package000"


def build_source(number: int, functions: int) -> str:
    function = (
        "def {name}_{number}(order):\n    return sum(item.price * {step} for item in order.items)\n\n\n"
    )
    return "".join(
        function.format(
            name=COMMON if step else RARE if number % 5000 == 7 else "subtotal", number=number, step=step
        )
        for step in range(functions)
    )


def build_repository(root: Path, count: int) -> None:
    for number in range(count):
        path = root / f"package{number // 100:03}" / f"module{number % 100:03}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(build_source(number, 20), encoding="utf-8")
    (root / LONG).write_text(build_source(0, 140), encoding="utf-8")
    run_git(root, "init", "-q")
    run_git(root, "add", "--intent-to-add", ".")  # Fills the index, which is all that listing and grep use.


def run_git(root: Path, *arguments: str) -> bytes:
    return subprocess.check_output(["git", *arguments], cwd=root)


def compare_calls(
    label: str,
    ours: Callable[[], str],
    reference_label: str,
    reference: Callable[[], object],
    expected_text: str,
    rounds: int,
    repeats: int = 1,
    max_value: float | None = None,
) -> None:
    assert expected_text in ours() and expected_text in str(reference())
    times = time_interleaved({"ours": ours, "reference": reference}, rounds, repeats)
    print_ratio(label, times["ours"], times["reference"], reference_label, max_value)


def compare_with_git(ours: StdioClient, root: Path, rounds: int) -> None:
    search, grep = (
        partial(ours.call, "repo_search_code"),
        partial(run_git, root, "grep", "--untracked", "-nF"),
    )
    compare_calls(
        "Search, a rare string",
        partial(search, query=RARE),
        "git grep",
        partial(grep, RARE),
        RARE,
        rounds,
        max_value=1.3,
    )
    compare_calls(
        "Search, a string in every file",
        partial(search, query="return"),
        "git grep",
        partial(grep, "return"),
        LONG,
        rounds,
        max_value=1.3,
    )
    listing = partial(run_git, root, "ls-files", "--cached", "--others", "--exclude-standard")
    compare_calls(
        "List, first page",
        partial(ours.call, "repo_list_files"),
        "git ls-files",
        listing,
        SMALL,
        rounds,
        max_value=1.3,
    )


def compare_with_peer(ours: StdioClient, peer: StdioClient, root: Path, rounds: int) -> None:
    reference_label = "the filesystem server"
    for path in (SMALL, LONG):
        offlocal_call, reference = (
            partial(ours.call, "repo_read_file", path=path),
            partial(peer.call, "read_text_file", path=str(root / path)),
        )
        compare_calls(
            f"Read {(root / path).stat().st_size / 1000:.0f} kB",
            offlocal_call,
            reference_label,
            reference,
            COMMON,
            rounds,
            20,
        )
    offlocal_call, reference = (
        partial(ours.call, "repo_list_files", path=DIRECTORY),
        partial(peer.call, "list_directory", path=str(root / DIRECTORY)),
    )
    compare_calls(
        "List a directory of 100", offlocal_call, reference_label, reference, "module099.py", rounds, 5
    )
    glob = "package00*/module007.py"
    offlocal_call, reference = (
        partial(ours.call, "repo_list_files", include=[glob]),
        partial(peer.call, "search_files", path=str(root), pattern=glob),
    )
    compare_calls("Find files by a glob", offlocal_call, reference_label, reference, "module007.py", 1)


def run(rounds: int) -> None:
    peer_command = build_node_command("@modelcontextprotocol/server-filesystem/dist/index.js")
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve() / "repository"
        build_repository(root, file_count := select_size(50_000, quick=10_000))
        print_amount("Size of the repository", [file_count], "files")
        settings = {"REPO_ROOT": str(root), "OFFLOCAL_HOME": f"{scratch}/home", "OFFLOCAL_PLUGINS": "repo"}
        with (
            StdioClient(find_executable("offlocal-mcp"), settings, root) as ours,
            StdioClient([*peer_command, str(root)], {}) as peer,
        ):
            compare_with_git(ours, root, rounds)
            compare_with_peer(ours, peer, root, rounds)

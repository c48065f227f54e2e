"""Program names that both the pre-filter and the interpreter need."""

SHELLS = frozenset({"bash", "sh", "zsh", "dash", "ksh", "ash"})
PACKAGE_MANAGERS = frozenset({"npm", "pnpm", "yarn", "bun"})
SCRIPT_RUNNERS = frozenset({"npm-run-all", "run-s", "run-p", "concurrently", "turbo"})
INSTALL_COMMANDS = frozenset({"install", "i", "ci"})
LIFECYCLE_SCRIPTS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(INSTALL_COMMANDS, ("install", "prepare")),
    "version": ("version",),
    "pack": ("pack", "prepare"),
    "publish": ("prepublishOnly", "pack", "prepare", "publish"),
}
"""The scripts that each package manager subcommand runs, along with their `pre` and `post` scripts."""
POSTGRES_TOOLS = ("pg_dump", "pg_restore", "createdb", "dropdb")
BUILTIN_PROGRAMS: dict[str, list[str]] = {
    **{name: [] for name in ("offlocal", "psql", "drizzle-kit", *POSTGRES_TOOLS)},
    "prisma": ["db", "migrate", "migration"],  # `prisma generate` is part of many builds.
}
HTTP_CLIENTS = frozenset({"curl", "wget"})
MAKEFILES = ("GNUmakefile", "makefile", "Makefile")


def get_program_name(word: str) -> str:
    """Reduce a path or a package specifier to a name: `./bin/vc.cmd` to `vc`, `@a/cli@2` to `@a/cli`."""
    if not word.startswith("@"):
        word = word.replace("\\", "/").rpartition("/")[2]
    name = (word[:1] + word[1:].partition("@")[0]).lower()
    return name.removesuffix(".exe").removesuffix(".cmd")


def is_shell_script(path: str, head: str) -> bool:
    """Whether a file that starts with `head` is run by a shell."""
    if head.startswith("#!"):
        return not SHELLS.isdisjoint(map(get_program_name, head[2:].partition("\n")[0].split()))
    return "\0" not in head and path.rpartition(".")[2] not in ("js", "mjs", "cjs", "ts", "py")

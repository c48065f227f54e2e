"""The words and shapes by which log lines are classified. Names ending in `_LOWER` match lowercase text."""

import re


def _compile_alternatives(*alternatives: str, prefix: str = "") -> re.Pattern[str]:
    return re.compile(f"{prefix}(?:{'|'.join(alternatives)})")


def _split_words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The time, step number or task name that a build system or a CI runner puts before each line.
LINE_PREFIX = re.compile(
    r"(?:\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d[\d.,]*Z?\]? |#\d+ (?:\d+\.\d+ )?"
    r"|\d+\.\d{1,3} (?!\w?[sB]\b)|[\w@/.-]+:(?:build|test|lint|typecheck|start): |remote: )+"
)
STACK_FRAME = _compile_alternatives(
    r"at (?:.*(?:[:(]\d+|\)|<anonymous>|:line \d+)[\s{,)]*$|async )",
    r'File ".*", line \d+',
    r"\.\.\. \d+ (?:more|lines|common)",
    r"#?\d+:?\s+(?:0x[0-9a-f]+|[\w<]+::|/\S+\(\d+\)|\{main\})",
    r"(?:from )?\S+\.e?rb:\d+:in [`'][^']*'$",
    r"\S+\.(?:go|s):\d+(?: \+0x[0-9a-f]+.*)?$",
    r"[\w./*()\[\]-]+\((?:[{.]|0x|\)).*(?<=\))$",
    r"created by \S+|goroutine \d+ .*\[",
    r"\(\w+ [\d.]+\) \S+:\d+",
    r"node:\S+:\d+$|(?:file://)?/\S+:\d+$",
    r"Traceback \(most|During handling of|The above exception|[Ss]tack ?(?:back)?trace:?$",
    r"Require stack:|- /\S+$|Node\.js v\d|<?-{3,}.*-{3,}>?$",
    r"throw |raise |triggerUncaughtException|Emitted 'error' event",
    r">?\s*\d+ ?[|│]",
    prefix=r"\s*",
)
ERROR_LABEL = _compile_alternatives(
    r"(?<![\w/.=-])(?:(?i:error|fatal|panic|exception|critical)(?: ?\[[\w:-]+\]| [A-Z]+\d+)?(?::|\]| - |\s\s)"
    r"|ERR(?:OR)?\b|FATAL|PANIC|CRITICAL|ERR_[A-Z_]+|panicked at|level=(?:error|fatal)"
    r"|E(?:CONN|ADDR|NO[TEMS]|ACCES|PERM|TIMEDOUT|PIPE|[MN]FILE|ROFS|AI_|HOST|NET|BAD|INTEG|USAGE)[A-Z]*\b)",
    r"(?:Error|Exception)(?<=\w{6})(?: \[\w+\])?(?::|\)| \()",
    r"^\s*(?:(?:npm )?error |(?:E|e:) +\S|[\u2a2f\u2718\u2716\u00d7\u25cf] |--- FAIL|\*\* \(\w)",
    r"^\s*[\w./@-]+\.(?:go|c|cc|cpp|h|java|kt):\d+:(?:\d+:)? (?!warning|note)",
    r"^(?:[a-z_]\w*(?:\.\w+)*\.|\w+::)[A-Z][\w:]+: ",
)
FAILURE_WORDS = _split_words(
    """abort aborted aborting backlog blocked bounced broken can't cannot conflict conflicting corrupt
    corrupted couldn't crash crashed deadlock declined degraded denied didn't disabled disallowed
    discarding doesn't dropped dropping error errored exceed exceeded exceeds exception exhausted
    expired fail failed failing fails failure fatal forbidden illegal incompatible incorrect
    insufficient invalid isn't killed locked malformed mismatch missing oom oomkilled outdated overflow
    overloaded panic prohibited refused refusing rejected rejecting retrying revoked saturated segfault
    segmentation sigabrt sigkill sigsegv slow stalled stuck suspended throttled timeout unable
    unauthorized unavailable uncaught undefined undeliverable unexpected unexpectedly unhandled
    unhealthy unknown unmet unreachable unrecognized unresolved unsupported violates violation"""
)
FAILURE_PHRASE_LOWER = _compile_alternatives(
    r"(?:could|can|does|do|did|is|was|are|were|has|will|must) not",
    r"not (?:found|set|allowed|permitted|supported|defined|valid|authorized|configured|available|ready)",
    r"no (?:such|space|matching|module|route|longer)|fall(?:ing|en)? (?:back|behind)|duration: \d{4}",
    r"no \w+(?: \S+){0,3} (?:found|available|detected|specified|provided|left|remaining)",
    r"timed out|out of (?:memory|date|sync|range)|too (?:many|large|long|old|big|low|high)",
    r"is (?:required|full)|must (?:be|have)|requires \w|already (?:in use|exists)",
    r"(?:limit|quota|clients?|connections) (?:\w+ )?reached|rate.limit|reset by peer|hang up",
    r"g[ia]v(?:ing|e) up|read.only|still waiting|changed significantly",
    r"bad (?:gateway|request|credentials)|connection (?:\w+ )?(?:lost|closed|terminated)",
    prefix=r"\b",
)
# Failure words that report no failure: zero counts, settings, options, and names of files or packages.
NEUTRAL_TEXT_LOWER = _compile_alternatives(
    r"\b(?:0|no|without|zero) (?:\w+ )?(?:errors?|fail\w+|missing|dropped)",
    r"\b(?:errors?|err|fail\w+|dropped)\"?[=:] ?(?:0|null|none|false|<?nil>?)(?!\w)",
    r"\btimeout\"?(?:=|: ?)\d+|(?<!\S)--[\w-]+",
    r"(?<![\w.@/-])[\w.@-]*+/[\w./@-]+|\b[a-z0-9]++(?:-\w++)+",
)
# What tools print after any failure, whatever its cause.
GENERIC_PHRASE_LOWER = _compile_alternatives(
    r"exit(?:ed)?(?: with)?(?: (?:error|non-zero|exit))*(?: (?:code|status))?:? \(?\d+",
    r"non-zero (?:exit|code)|elifecycle|did not (?:complete|run) successfully|command failed",
    r"waiting for other jobs|due to \d* ?previous error",
)
BOILERPLATE_LOWER = _compile_alternatives(
    r"complete log of|for more (?:info|details)[^.]*\.?$(?<!.{100})|not a problem with|from a subprocess",
    r"did not run successfully|^execution failed for task|^=> error \[",
    r"attempt #\d+ failed with|^\W*health ?check fail\w+\W*$",
    r"^for further information",
    r"subprocess-exited-with-error|^\W*make(?:\[\d+\])?: \*\*\* \[|^\W*(?:learn|read) more|see above",
    r"^npm (?:err!|error) (?:code|errno|path|syscall|command|workspace|location|lifecycle|signal)\b",
    r"^\W*(?:tests?|test (?:suites|files)|tasks|failed):? +\d|^=+ .* =+$|^fail\s+\S+\s+[\d.]+s$",
    r"(?:in|of) the (?:logs?|output) above|failed with \d+ errors?:?$|\(use `node --trace",
)
GENERIC_WORDS = _split_words(
    """a aborted above an and app application asgi at because been below build building by check code command
    compilation compile completed critical deploy deployment details docker due during encountered err error
    errors exception execution exited exiting fail failed failing failure failures fatal file files finished
    following for found has have image in info internal is job lifecycle logs ms next npm occurred of on
    please pnpm problem problems process run running script see server solve something start startup step
    subprocess suite task test tests the there this to turbo type unexpected unhandled vite warning warnings
    was webpack went were what while with worker wrong yarn"""
)
WARNING_LABEL_LOWER = re.compile(r"(?<![\w/-])(?:warn(?:ing)?\b|notice\b|hint:|note:|help:)|\wwarning:|⚠")
ADVISORY_LOWER = _compile_alternatives(
    r"deprecat|experimentalwarning|futurewarning|will be removed|update available|browserslist|telemetry",
    r"new (?:\w+ )?(?:version|release) of|\d+ (?:\w+ severity )?vulnerabilit|in a future (?:version|release)",
)
# Advice on configuration or style. In a warning, it outweighs words such as `unsupported`.
ADVICE_LOWER = _compile_alternatives(
    r"consider |recommend|should |please |will be |no longer|end.of.life|not designed|insecure|default",
    r"is not set|not configured|unsupported|unknown (?:\w+ )?(?:option|config)|experimental",
    prefix=r"\b",
)
OPERATION_FAILED_LOWER = re.compile(r"\b(?:failed|rejected|refused|could not|unable to)\b")
SUCCESS_LOWER = _compile_alternatives(
    r"^\W*(?:[✓✔√]|ok\s|pass(?:ed)?\b|done\b)|\bpassed\b(?!.*fail)|\bsuccess|\bsucceeded",
    r"\blistening\b|\bready (?:in|on|to)\b|\badded \d+ packages|startup complete",
)
ROUTINE_LOWER = _compile_alternatives(
    r"start(?:ing|ed)|boot(?:ing|ed)|running|completed?|finished|processed|connected|sent|received|using",
    r"loaded|shutting down|stopping|sigterm|ok\b",
    prefix=r"\b",
)
DECLARED_LEVEL = _compile_alternatives(
    r"\b(?:level|severity)=\"?(\w+)",
    r"(?<![\w/-])(TRACE|DEBUG|INFO|NOTICE|LOG|WARN|WARNING|ERROR|FATAL|CRITICAL|PANIC)\b",
    r"\[(debug|info|notice|warn|warning|error|crit|emerg)\]|^(?:npm )?(debug|info|warn|[Ww]arning)\b",
)
_METHOD = r"(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)\b"
ACCESS_LOG = _compile_alternatives(
    rf"\b{_METHOD} +\S+(?: HTTP/[\d.]+)?\W{{1,5}}([1-5]\d\d)\b(?! ?ms|\.\d)",
    rf"\b{_METHOD}.{{0,200}}?\bstatus\w*=([1-5]\d\d)\b",
    rf"\b([1-5]\d\d)[ |]+{_METHOD}",
)
# The request during which a line was logged, which some providers put before the line.
REQUEST_PREFIX = re.compile(rf"{_METHOD} /\S* +(?!HTTP/|\W*[1-5]\d\d\b)(?=\S)")
NOT_FOUND_LOWER = re.compile(r"\b40[0345]\b|not ?found|cannot (?:get|post)|no route")
# What crawlers and vulnerability scanners request from every site.
SCANNER_PATH_LOWER = _compile_alternatives(
    r"wp-|wordpress|xmlrpc|phpmyadmin|phpinfo|cgi-bin|\.env\b|\.git\b|\.aws|\.ds_store|actuator",
    r"favicon|robots\.txt|apple-touch|ads\.txt|\.well-known/(?:security|traffic)|(?:admin|shell|config)\.php",
    prefix=r"(?:(?<=[\s\"'=\]])|^)(?:/[\w-]+)?/",
)
# The failure of something else, as seen by its caller or by the server that it used.
RELAYED_FAILURE_LOWER = _compile_alternatives(
    r"fetch failed|failed to fetch|upstream|bad gateway|gateway time|service unavailable",
    r"internal server error",
    r"(?:status|code|responded|returned|http|with|failed)\W{1,3}50[0234]\b|socket hang up|econnreset",
    r"timed out|timeout|deadline exceeded|econnrefused|connection refused|reset by peer|broken pipe",
    r"unexpected eof|transaction is aborted|is not valid json|health ?check",
)
# What a runtime or a supervisor prints when a process dies. A logger's level `FATAL` is not enough.
PROCESS_CRASH = _compile_alternatives(
    r"^(?:panic|fatal error|FATAL ERROR|Fatal Python error): |^Killed$|^thread 'main'.* panicked",
    r"^Exception in thread \"main\"|^Unhandled exception\. |\[BUG\] |\(core dumped\)",
    r"(?i:segmentation fault|oom.?killed|out of memory: kill|ran out of (?:available )?memory)",
    r"(?i:\b(?:sent|signal|by|with):? \(?sig(?:kill|segv|abrt|bus)\b|exit(?:ed with)? (?:code:? )?13[479]\b)",
)
# A server's report that its client went away.
CLIENT_FAILURE_LOWER = re.compile(r"(?:from|to|on) client\b|due to user request|client (?:closed|disconn)")

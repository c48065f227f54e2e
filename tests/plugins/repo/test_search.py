from offlocal.redaction import MASK
from tests.plugins.repo.support import KEY, KEY_LINES, TOKEN, assert_failed, iterate_pages


def search_code(server, query, **arguments):
    matches = server.data("repo_search_code", query=query, **arguments)["matches"]
    return [(match["path"], match["line"], match["text"]) for match in matches]


def test_the_query_is_a_fixed_string(server, repo):
    repo.write_files({"notes": "--open-files-in-pager\r\nA.*B\r\ncafé\r\n"})
    assert search_code(server, "a * 2") == [("src/app.py", 6, "    return a * 2")]
    assert search_code(server, "--open-files-in-pager") == [("notes", 1, "--open-files-in-pager")]
    assert search_code(server, ".*") == [("notes", 2, "A.*B")]
    assert search_code(server, "é") == [("notes", 3, "café")]
    assert search_code(server, "a.*b") == []
    assert "one line" in assert_failed(server.call("repo_search_code", query="a\nb"))


def test_which_files_are_searched(server, repo):
    repo.commit({"build/tracked.js": "needle\n", ".gitattributes": "*.lock -diff\n", "a.lock": "needle\n"})
    repo.write_files({"new.py": "needle\n", "build/ignored.js": "needle\n", "binary": b"needle\0"})
    assert sorted(path for path, *_ in search_code(server, "needle")) == [
        "a.lock",
        "build/tracked.js",
        "new.py",
    ]
    assert search_code(server, "needle", include=["*.py", "*.js"], exclude=["build"]) == [
        ("new.py", 1, "needle")
    ]


def test_results_are_capped_and_paged(start_server, repo):
    repo.write_files({"a": "hit\n" * 4, "b": "hit\n" * 3})
    server = start_server(MAX_SEARCH_RESULTS="3")
    assert len(search_code(server, "hit", limit=2)) == 2
    result = list(iterate_pages(server, "repo_search_code", "matches", query="hit", limit=100))
    assert [[f"{item['path']}{item['line']}" for item in page] for page in result] == [
        ["a1", "a2", "a3"],
        ["a4", "b1", "b2"],
        ["b3"],
    ]
    assert "not a cursor" in assert_failed(server.call("repo_search_code", query="hit", cursor="x"))


def test_a_right_guess_at_a_secret_looks_like_a_wrong_one(server, repo):
    repo.write_files(
        {"conf.py": f'key = "{TOKEN}"\n{KEY}', ".env": "HIDDEN=1\n", "big": "LARGE" + " " * 200_000}
    )
    no_match_result = server.data("repo_search_code", query="no such text")
    for guess in (TOKEN[:8], f'key = "{TOKEN[:1]}', TOKEN[-4:] + '"', KEY_LINES[5][:12], "HIDDEN=1", "LARGE"):
        assert server.data("repo_search_code", query=guess) == no_match_result
    assert search_code(server, "key = ") == [("conf.py", 1, f'key = "{MASK}"')]


def test_the_mask_itself_is_no_match(server, repo):
    repo.write_files({"conf.py": f'key = "{TOKEN}"\n', "check.py": f'assert a == "{MASK}"\n'})
    assert "R" in TOKEN
    assert [path for path, *_ in search_code(server, "R")] == ["check.py"]

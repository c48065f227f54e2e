import pytest

from offlocal.projects.projects import create_project


@pytest.mark.parametrize(
    ("tool", "key", "count"), [("list_projects", "projects", 31), ("list_policy_rules", "rules", 30)]
)
def test_the_pages_hold_every_record_once(build_server, tool, key, count):
    server = build_server(OFFLOCAL_MAX_RESULT_BYTES="1500")
    for number in range(30):
        create_project(server.person, f"Client {number}")
        server.rule("block", priority=number)
    pages = [server.call(tool)]
    while "next_cursor" in pages[-1]:
        pages.append(server.call(tool, cursor=pages[-1]["next_cursor"]))
    ids = [record["id"] for page in pages for record in page[key]]
    assert len(pages) > 1
    assert len(ids) == len(set(ids)) == count
    assert not any("truncated" in page for page in pages)

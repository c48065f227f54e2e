import multiprocessing
from datetime import timedelta

from offlocal.approvals.binding import compute_digest
from offlocal.approvals.service import ApprovalService
from offlocal.guard.refusals import submit_request
from tests.support.stores import StoreLocation, append_entries, build_request

PROCESS_COUNT, REQUEST_COUNT = 3, 15


def consume_approvals(home, url, barrier, results):
    """The processes also race to create the store and to submit each request."""
    with StoreLocation(home, url) as store_location:
        admin, consumed = store_location.connect(), []
        for number in range(REQUEST_COUNT):
            barrier.wait()
            request = build_request(admin, str(number))
            approval_id = submit_request(admin, request).approval_id
            if barrier.wait() == 0:
                ApprovalService(admin).approve(approval_id)
            barrier.wait()
            if approval := ApprovalService(admin).consume(request):
                consumed.append(approval.summary)
            else:
                append_entries(admin, "lost")
        results.put(consumed)


def test_racing_processes_consume_each_approval_once(store_location, admin):
    context = multiprocessing.get_context("spawn")
    barrier, results = context.Barrier(PROCESS_COUNT, timeout=60), context.Queue()
    processes = [
        context.Process(
            target=consume_approvals, args=(store_location.home, store_location.url, barrier, results)
        )
        for _ in range(PROCESS_COUNT)
    ]
    for process in processes:
        process.start()
    consumed = [number for _ in processes for number in results.get(timeout=60)]
    for process in processes:
        process.join()
    assert sorted(map(int, consumed)) == list(range(REQUEST_COUNT))
    assert not ApprovalService(admin).list_open("pending", "approved")
    verified = admin.store.audit.verify_chain()
    assert (verified.problem, verified.entries) == (None, PROCESS_COUNT * REQUEST_COUNT)


def test_an_expired_approval_is_not_consumed(store_location, admin):
    request = build_request(admin, "ship")
    ApprovalService(admin).approve(submit_request(admin, request).approval_id)
    store_location.execute_sql("update approvals set expires_at = '2020-01-01T00:00:00.000Z'")
    assert ApprovalService(admin).consume(request) is None


def test_an_allowance_covers_other_calls_but_not_a_denied_one(admin):
    first, denied = (
        submit_request(admin, build_request(admin, summary)).approval_id for summary in ("first", "denied")
    )
    ApprovalService(admin).deny(denied)
    ApprovalService(admin).approve(first, duration=timedelta(hours=1))
    assert [ApprovalService(admin).consume(build_request(admin, "other")).id for _ in range(2)] == [
        first,
        first,
    ]
    assert ApprovalService(admin).consume(build_request(admin, "denied")) is None


def test_digests_are_keyed_by_the_store(store_location, admin, tmp_path):
    with StoreLocation(tmp_path / "other") as other:
        digests = [
            compute_digest(context, "call") for context in (admin, store_location.connect(), other.connect())
        ]
    assert digests[0] == digests[1] != digests[2]

"""Queries at an agent's pace, over TLS with a 60 ms round trip, beside the peer."""

import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

import certifi

from benchmarks.measurement import print_ratio, select_size, time_call
from benchmarks.queries import query_offlocal, query_reference, start_peer
from benchmarks.sample_project import open_sample_project, run_helper_server
from tests.core.http.servers import write_self_signed_certificate

ROUND_TRIP_SECONDS, PAUSE_SECONDS = 0.06, 8


def run(rounds: int) -> None:
    """Each round is a pair of servers. All pairs run at once, so that they share the pauses."""
    with ExitStack() as stack:
        sample = stack.enter_context(open_sample_project())
        certificate_path, bundle_path = (sample.checkout.parent / name for name in ("api.pem", "bundle.pem"))
        write_self_signed_certificate(certificate_path)
        # With the usual authorities in it, the bundle takes the usual time to load.
        bundle_path.write_bytes(Path(certifi.where()).read_bytes() + certificate_path.read_bytes())
        api_port = stack.enter_context(run_helper_server("rows_api.py", certificate_path))
        relay_port = stack.enter_context(run_helper_server("delay_relay.py", api_port, ROUND_TRIP_SECONDS))
        api_url = f"https://127.0.0.1:{relay_port}"

        calls = []
        for _ in range(rounds):
            ours = stack.enter_context(
                sample.connect(OFFLOCAL_SUPABASE_API_URL=api_url, SSL_CERT_FILE=str(bundle_path))
            )
            peer_variables = sample.variables | {"NODE_EXTRA_CA_CERTS": str(certificate_path)}
            peer = stack.enter_context(start_peer(api_url, peer_variables))
            for client in (ours, peer):
                client.send_request("tools/list")
            calls += [partial(query_offlocal, ours), partial(query_reference, peer)]

        passes, pass_started_at = [], time.monotonic()
        for _ in range(select_size(6, quick=3)):
            time.sleep(max(0, pass_started_at + PAUSE_SECONDS - time.monotonic()))
            pass_started_at = time.monotonic()
            passes.append([time_call(call)[0] for call in calls])

    first_times, later_times = passes[0], [median(times) for times in zip(*passes[1:], strict=True)]
    print_ratio(f"A query every {PAUSE_SECONDS} s", later_times[::2], later_times[1::2], "the peer", 0.4)
    print_ratio("The first query", first_times[::2], first_times[1::2], "the peer", 1.0)

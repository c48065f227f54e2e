"""The diagnosis and the context at 100 ms a request, beside the same requests made in sequence."""

from dataclasses import replace
from functools import partial

import httpx
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from benchmarks.measurement import print_amount, print_ratio, time_call, time_interleaved
from benchmarks.sample_project import open_sample_project
from offlocal.cli.demo.fake_providers import FakeProviders
from offlocal.cli.demo.scenes import plant_demo_faults


def run(rounds: int) -> None:
    captured_requests: list[httpx.Request] = []

    def capture_requests(app: ASGIApp) -> ASGIApp:
        async def capture(scope: Scope, receive: Receive, send: Send) -> None:
            request = Request(scope, receive)
            body = await request.body()
            captured_requests.append(
                httpx.Request(request.method, str(request.url), headers=request.headers.raw, content=body)
            )

            async def replay_body() -> dict[str, object]:
                return {"type": "http.request", "body": body}

            await app(scope, replay_body, send)

        return capture

    def prepare(fake_providers: FakeProviders) -> None:
        plant_demo_faults(fake_providers)
        fake_providers.parts.update(
            {
                name: replace(part, app=capture_requests(part.app))
                for name, part in fake_providers.parts.items()
            }
        )

    with (
        open_sample_project(latency=0.1, prepare=prepare) as sample,
        sample.connect() as ours,
        httpx.Client(trust_env=False) as client,
    ):
        diagnose = partial(ours.call, "diagnose_environment", environment="staging")
        diagnose()
        captured_requests.clear()
        size, requests = len(diagnose().encode()), list(captured_requests)

        def send_sequentially() -> int:
            return sum(len(client.send(request).content) for request in requests)

        context = partial(ours.call, "get_project_context", environment="staging")
        times = time_interleaved({"diagnosis": diagnose, "context": context}, rounds)
        sequential_ms, total_size = time_call(send_sequentially)
        print_amount("Diagnosis", times["diagnosis"], "ms", 450)
        print_ratio(
            "Diagnosis",
            times["diagnosis"],
            [sequential_ms] * rounds,
            f"its {len(requests)} requests in sequence",
            0.25,
        )
        print_amount("Size of the diagnosis", [size], "B", 6000)
        print_ratio("Size of the diagnosis", [size], [total_size], "the sandbox's answers", 0.1, "B")
        print_amount("`get_project_context`", times["context"], "ms", 250)

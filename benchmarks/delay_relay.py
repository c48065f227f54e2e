"""A TCP relay on loopback that adds a round-trip time: python delay_relay.py PORT SECONDS"""

import asyncio
import sys
import time
from contextlib import closing, suppress

TARGET_PORT, ROUND_TRIP_SECONDS = int(sys.argv[1]), float(sys.argv[2])


async def forward_bytes(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    chunks = asyncio.Queue[tuple[float, bytes]]()

    async def receive_chunks() -> None:
        with suppress(OSError):
            while chunk := await reader.read(65536):
                chunks.put_nowait((time.monotonic() + ROUND_TRIP_SECONDS / 2, chunk))
        chunks.shutdown()

    async def send_chunks() -> None:
        with closing(writer), suppress(asyncio.QueueShutDown):
            while True:
                due_at, chunk = await chunks.get()
                await asyncio.sleep(due_at - time.monotonic())
                writer.write(chunk)

    await asyncio.gather(receive_chunks(), send_chunks())


async def relay_connection(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    await asyncio.sleep(ROUND_TRIP_SECONDS)  # The TCP handshake, which is immediate on loopback.
    target_reader, target_writer = await asyncio.open_connection("127.0.0.1", TARGET_PORT)
    await asyncio.gather(forward_bytes(reader, target_writer), forward_bytes(target_reader, writer))


async def serve() -> None:
    server = await asyncio.start_server(relay_connection, "127.0.0.1", 0)
    print(server.sockets[0].getsockname()[1], flush=True)
    await server.serve_forever()


asyncio.run(serve())

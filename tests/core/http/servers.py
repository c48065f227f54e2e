"""An origin server and proxies on loopback."""

import datetime
import ipaddress
import select
import socket
import socketserver
import ssl
import threading
from contextlib import contextmanager, suppress

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


@contextmanager
def run_server(handle_connection):
    """Yield a server with `address` (host:port) and `connection_count`."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            server.connection_count += 1
            with suppress(OSError):
                handle_connection(self.request)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads, server.connection_count = True, 0
        server.address = f"127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def write_self_signed_certificate(path):
    """Write a certificate for 127.0.0.1 with its key, and return a server context that uses it."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=test")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    addresses = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = builder.add_extension(addresses, critical=False).sign(key, hashes.SHA256())
    encoding = serialization.Encoding.PEM
    key_pem = key.private_bytes(encoding, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(encoding) + key_pem)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


def respond_ok(connection):
    connection.recv(65536)
    connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\nConnection: close\r\n\r\n{}")


def respond_with_status(status, location=None):
    def respond(connection):
        connection.recv(65536)
        header = f"Location: {location}\r\n" if location else ""
        connection.sendall(
            f"HTTP/1.1 {status} X\r\n{header}Content-Length: 0\r\nConnection: close\r\n\r\n".encode()
        )

    return respond


def require_proxy_authentication(connection):
    connection.recv(65536)
    connection.sendall(b"HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n")


def close_after_request(connection):
    connection.recv(65536)


def never_respond(connection):
    while connection.recv(65536):
        pass


def proxy_connect(connection):
    port = int(connection.recv(65536).split()[1].rpartition(b":")[2])
    connection.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
    relay_bytes(connection, port)


def proxy_socks5(connection):
    connection.recv(65536)
    connection.sendall(b"\5\0")
    port = int.from_bytes(connection.recv(65536)[-2:])
    connection.sendall(b"\5\0\0\1" + bytes(6))
    relay_bytes(connection, port)


def relay_bytes(client, port):
    with socket.create_connection(("127.0.0.1", port)) as origin:
        while True:
            source = select.select([client, origin], [], [])[0][0]
            if not (chunk := source.recv(65536)):
                return
            (origin if source is client else client).sendall(chunk)

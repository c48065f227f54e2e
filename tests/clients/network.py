"""Give a process a network that has only loopback."""

import os
import socket
import struct
import subprocess
import sys
from functools import cache
from pathlib import Path
lazy import fcntl

_SIOCSIFFLAGS, _IFF_UP = 0x8914, 0x1


def enter_network_namespace():
    """Move this process, which must have one thread, into a new network namespace. Needs no privileges."""
    user_id, group_id = os.getuid(), os.getgid()
    os.unshare(os.CLONE_NEWUSER | os.CLONE_NEWNET)
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{user_id} {user_id} 1")
    Path("/proc/self/gid_map").write_text(f"{group_id} {group_id} 1")
    with socket.socket() as control_socket:
        fcntl.ioctl(control_socket, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))


@cache
def supports_network_namespaces():
    return subprocess.run([sys.executable, "-P", __file__], capture_output=True).returncode == 0


if __name__ == "__main__":
    enter_network_namespace()

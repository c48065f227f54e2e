import multiprocessing

import pytest

from tests.clients.drivers import DRIVERS
from tests.clients.machine import CLIENT_PROGRAMS, MachineManager
from tests.clients.network import enter_network_namespace, supports_network_namespaces
from tests.support.node import find_node


@pytest.fixture(scope="session")
def machine_manager():
    if not supports_network_namespaces():
        pytest.skip("needs Linux with unprivileged user namespaces, to keep the clients off the network")
    if not CLIENT_PROGRAMS.is_dir():
        pytest.skip("needs the coding clients: npm install --prefix tests/clients --no-package-lock")
    find_node()
    manager = MachineManager(ctx=multiprocessing.get_context("spawn"))
    manager.start(enter_network_namespace)
    with manager:
        yield manager


@pytest.fixture
def machine(machine_manager, tmp_path):
    machine = machine_manager.create_machine(tmp_path.resolve())
    yield machine
    machine.close()


@pytest.fixture(params=DRIVERS)
def client_name(request):
    return request.param

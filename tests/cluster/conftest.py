import subprocess
import sys

import pytest

from titlewright.cluster.connection import on_loopback


@pytest.fixture(scope="package")
def head():
    from ray.cluster_utils import Cluster

    cluster = Cluster(enable_token_auth=False)
    with on_loopback():
        cluster.add_node(num_cpus=1, include_dashboard=False, object_store_memory=200_000_000)
        yield cluster
    cluster.shutdown()


@pytest.fixture
def cluster(head):
    """Two nodes with a core each. A test may take the second away."""
    if not head.worker_nodes:
        head.add_node(num_cpus=1, object_store_memory=200_000_000)
    return head


@pytest.fixture
def start():
    """Starts the command in a process of its own, as users do."""
    started = []

    def start(*arguments):
        command = [sys.executable, "-m", "titlewright", *map(str, arguments)]
        started.append(subprocess.Popen(command, stderr=subprocess.PIPE, text=True))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()

"""Three hosts that only TCP joins: network namespaces on a bridge, in a namespace of their own."""

import json
import subprocess

import pytest
from mpi_support import under_mpirun

ISOLATED = ["unshare", "--net", "--mount"]
NETWORK = """set -e
mount -t tmpfs none /run
ip link set lo up
ip link add hub type bridge
ip address add 10.9.0.9/24 dev hub
ip link set hub up
for n in 1 2 3; do
    ip netns add host$n
    ip link add port$n type veth peer name wire netns host$n
    ip link set port$n master hub up
    ip -n host$n address add 10.9.0.$n/24 dev wire
    ip -n host$n link set wire up
    ip -n host$n link set lo up
done
exec "$@"
"""
# In place of ssh. Each host gets a name of its own, since MPI tells hosts apart by name.
AGENT = """#!/bin/sh
host=host${1##*.}
shift
exec ip netns exec $host unshare --uts sh -c "hostname $host; $*"
"""


def test_ranks_on_three_hosts_find_the_score_of_one(zaffre, run_json, tmp_path):
    network = [*ISOLATED, "sh", "-c", NETWORK, "sh"]
    trial = subprocess.run([*network, "true"], capture_output=True, text=True)
    if trial.returncode != 0:
        pytest.skip(f"cannot make network namespaces: {trial.stderr.strip()}")
    agent = tmp_path / "agent"
    agent.write_text(AGENT)
    agent.chmod(0o755)
    hosts = tmp_path / "hosts"
    hosts.write_text("".join(f"10.9.0.{n} slots=1\n" for n in (1, 2, 3)))
    search = ["search", "--depth", 6, "--plain", "--moves", "1.e4 e6"]
    flags = ["--hostfile", hosts, "--mca", "plm_rsh_agent", agent, "--mca", "btl", "tcp,self"]
    done = under_mpirun(*flags, zaffre, *search, "--json", before=network)
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert found["score_cp"] == run_json(*search)["score_cp"]
    assert [rank["nodes"] > 0 for rank in found["by_rank"]] == [True] * 3

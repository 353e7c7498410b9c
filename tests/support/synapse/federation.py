"""Two Synapses on 127.0.0.1 that federate with each other, and with nothing else."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.support.synapse.server import Synapse, free_port


@contextmanager
def federation(folder: Path) -> Iterator[tuple[Synapse, Synapse]]:
    files = map(str, certificate(folder))
    tls = dict(zip(("tls_certificate_path", "tls_private_key_path"), files, strict=True))
    servers = {free_port(): Synapse(folder / name) for name in ("home", "far")}
    for port, server in servers.items():
        listener = {"bind_addresses": ["127.0.0.1"], "type": "http"}
        server.overrides = tls | {
            "server_name": f"127.0.0.1:{port}",
            "listeners": [
                listener | {"port": server.port, "resources": [{"names": ["client"]}]},
                listener | {"port": port, "tls": True, "resources": [{"names": ["federation"]}]},
            ],
            "federation_domain_whitelist": [f"127.0.0.1:{each}" for each in servers],
            "federation_verify_certificates": False,
            "ip_range_blacklist": [],
            "no_proxy_hosts": ["127.0.0.1"],
            # By default a server that was down is left alone for ten minutes.
            "federation": {
                "destination_min_retry_interval": "1s",
                "destination_max_retry_interval": "1s",
                "max_long_retry_delay": "1s",
                "max_short_retries": 0,
            },
        }
    home, far = servers.values()
    with home, far:
        yield home, far


def certificate(folder: Path) -> tuple[Path, Path]:
    """A self-signed one for 127.0.0.1, and its key."""
    signed, key = folder / "tls.crt", folder / "tls.key"
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1"]
    request += ["-addext", "subjectAltName=IP:127.0.0.1", "-out", signed, "-keyout", key]
    subprocess.run(request, check=True, capture_output=True)
    return signed, key

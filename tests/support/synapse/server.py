"""A Synapse process that listens on 127.0.0.1 and talks to no other server.

Messages are rate-limited as Synapse ships, and each account is exempted unless it asks not to be.
So one server does for every test.
"""

import hmac
import itertools
import json
import secrets
import socket
import subprocess
import time
import urllib.request
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tests.support.synapse.install import synapse_python

SERVER_NAME = "localhost"
_UNLIMITED = {"per_second": 1000, "burst_count": 1000}
_NO_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass(frozen=True)
class User:
    homeserver: str
    id: str
    name: str
    password: str
    limited: bool

    @property
    def settings(self) -> dict:
        """The `[matrix]` section for a bot on this account."""
        login = {"homeserver": self.homeserver, "user": self.id, "password": self.password}
        return login | {"rate_limit_lifted": not self.limited}


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


class Synapse:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.port = free_port()
        self.overrides: dict = {}
        """Keys for its configuration, to be set before it starts."""
        self.url = f"http://127.0.0.1:{self.port}"
        self._secret = secrets.token_hex()
        self._serial = itertools.count(1)

    def __enter__(self) -> "Synapse":
        self._configure()
        self.start()
        return self

    def __exit__(self, *_) -> None:
        self.stop()

    def start(self) -> None:
        """Also after `stop`: the port and the data stay."""
        command = [synapse_python(), "-m", "synapse.app.homeserver", "-c", "homeserver.yaml"]
        log = self.folder / "synapse.log"
        with log.open("ab") as output:
            self._process = subprocess.Popen(command, cwd=self.folder, stdout=output, stderr=output)
        deadline = time.monotonic() + 180
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                self.call("GET", "/_matrix/client/versions")
            except OSError:
                time.sleep(0.1)
            else:
                return
        self.stop()
        raise RuntimeError(f"Synapse did not start:\n{log.read_text()[-3000:]}")

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def register(self, name: str, *, limited: bool = False) -> User:
        """A new account that shows as `name`. If `limited`, the default rate limit binds it."""
        password = secrets.token_urlsafe()
        user = self._register(f"{name.lower()}{next(self._serial)}", name, password)["user_id"]
        if not limited:
            lifted = {"messages_per_second": 0, "burst_count": 0}
            self.admin("POST", f"v1/users/{user}/override_ratelimit", lifted)
        return User(self.url, user, name, password, limited)

    def log_in(self, user: User) -> str:
        """The access token of a new device."""
        identifier = {"type": "m.id.user", "user": user.id}
        login = {"type": "m.login.password", "identifier": identifier, "password": user.password}
        return self.call("POST", "/_matrix/client/v3/login", login)["access_token"]

    def devices(self, user: User) -> list[str]:
        return [d["device_id"] for d in self.admin("GET", f"v2/users/{user.id}/devices")["devices"]]

    def revoke(self, user: User) -> None:
        """Signs every device of the account out."""
        self.admin("POST", f"v2/users/{user.id}/delete_devices", {"devices": self.devices(user)})

    def admin(self, method: str, path: str, body: dict | None = None) -> dict:
        return self.call(method, f"/_synapse/admin/{path}", body, token=self._admin_token)

    def call(self, method: str, path: str, body: dict | None = None, *, token: str = "") -> dict:
        request = urllib.request.Request(
            self.url + path,
            None if body is None else json.dumps(body).encode(),
            {"Authorization": f"Bearer {token}"} if token else {},
            method=method,
        )
        with _NO_PROXY.open(request, timeout=60) as response:
            return json.load(response)

    @cached_property
    def _admin_token(self) -> str:
        return self._register("admin", "Admin", secrets.token_urlsafe(), admin=True)["access_token"]

    def _register(self, username: str, name: str, password: str, *, admin: bool = False) -> dict:
        path = "/_synapse/admin/v1/register"
        nonce = self.call("GET", path)["nonce"]
        signed = "\0".join((nonce, username, password, "admin" if admin else "notadmin"))
        mac = hmac.new(self._secret.encode(), signed.encode(), "sha1").hexdigest()
        account = {"username": username, "displayname": name, "password": password, "admin": admin}
        return self.call(
            "POST", path, {**account, "nonce": nonce, "mac": mac, "inhibit_login": not admin}
        )

    def _configure(self) -> None:
        listener = {"port": self.port, "bind_addresses": ["127.0.0.1"], "type": "http"}
        config = {
            "server_name": SERVER_NAME,
            "listeners": [{**listener, "resources": [{"names": ["client"]}]}],
            "database": {"name": "sqlite3", "args": {"database": "homeserver.db"}},
            "media_store_path": "media",
            "log_config": "log.yaml",
            "signing_key": f"ed25519 test {secrets.token_hex(22)[:43]}",
            "macaroon_secret_key": self._secret,
            "registration_shared_secret": self._secret,
            "report_stats": False,
            "trusted_key_servers": [],
            "federation_domain_whitelist": [],
            "bcrypt_rounds": 4,
            # The bot uses none of these, and the tests are quicker without them.
            "enable_search": False,
            "stats": {"enabled": False},
            "update_user_directory_from_worker": "nobody",
            "gc_thresholds": [50_000, 20, 20],
            "rc_login": dict.fromkeys(("address", "account", "failed_attempts"), _UNLIMITED),
        }
        logging = {
            "version": 1,
            "handlers": {"stderr": {"class": "logging.StreamHandler"}},
            "root": {"level": "WARNING", "handlers": ["stderr"]},
        }
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / "homeserver.yaml").write_text(json.dumps(config | self.overrides))
        (self.folder / "log.yaml").write_text(json.dumps(logging))

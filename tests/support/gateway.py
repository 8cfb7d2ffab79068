"""nginx on loopback, as a sandbox provider would put it before a browser: TLS, a path, a token."""

import contextlib
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
import trustme

from lsearch_tui.browser.processes import claim_port
from lsearch_tui.core.connecting.managed import is_listening
from tests.support.browsers import end_process
from tests.support.waiting import until

TOKEN = "tok-7f3a9c1e5b2d"
_CONFIG = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
  log_format brief "$status $uri";
  access_log access.log brief;
  {folders}
  map "$arg_token|$http_authorization" $refused {{
    default 1; "{token}|" 0; "|Bearer {token}" 0;
  }}
  server {{
    listen 127.0.0.1:{port} ssl;
    ssl_certificate server.pem; ssl_certificate_key server.pem;
    location /sandbox/ {{
      if ($refused) {{ return 401; }}
      rewrite ^/sandbox(/.*) $1? break;
      proxy_pass http://127.0.0.1:{upstream};
      proxy_http_version 1.1;
      proxy_set_header Host {host};
      proxy_set_header Upgrade $http_upgrade;
      proxy_set_header Connection $http_connection;
    }}
  }}
}}
"""


@dataclass
class Gateway:
    url: str
    folder: Path

    @property
    def authority(self):
        """The file for SSL_CERT_FILE that makes its certificate trusted."""
        return str(self.folder / "authority.pem")

    def log(self):
        return (self.folder / "access.log").read_text().splitlines()


@contextlib.contextmanager
def gateway(folder, upstream, host=None):
    """`host` is what the browser is told that it is called, and so what it advertises."""
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    if not nginx:
        pytest.skip("nginx is not installed")
    authority, port = trustme.CA(), claim_port(0)
    authority.cert_pem.write_to_path(folder / "authority.pem")
    issued = authority.issue_cert("127.0.0.1")
    issued.private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(
        _CONFIG.format(
            folders=" ".join(f"{kind}_temp_path {kind};" for kind in kinds),
            token=TOKEN,
            port=port,
            upstream=upstream,
            host=host or f"127.0.0.1:{upstream}",
        )
    )
    with subprocess.Popen([nginx, "-e", "stderr", "-p", folder, "-c", "nginx.conf"]) as server:
        try:
            until(lambda: server.poll() is not None or is_listening(port))
            assert server.poll() is None, "nginx did not start"
            yield Gateway(f"https://127.0.0.1:{port}/sandbox", folder)
        finally:
            end_process(server.pid)

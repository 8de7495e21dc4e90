"""Debian's WordPress on loopback, with a throwaway MariaDB that listens on no port. It can call no host."""

import getpass
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import httpx

from tests.operations.services import free_port, wait_for

_CORE = Path("/usr/share/wordpress")
_MARIADB = Path("/usr/sbin/mariadbd")
_WAYS_OUT = "fsockopen,pfsockopen,stream_socket_client,curl_exec,curl_multi_exec,mail,gethostbyname"
_PHP = ["php", "-d", "allow_url_fopen=0", "-d", f"disable_functions={_WAYS_OUT}", "-d", "display_errors=0"]

_CONFIG = """<?php
define('ABSPATH', '{core}/');
define('WP_CONTENT_DIR', __DIR__ . '/content');
define('DB_HOST', 'localhost:' . __DIR__ . '/socket');
define('DB_NAME', 'blog'); define('DB_USER', 'blog'); define('DB_PASSWORD', '');
define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', '{url}'); define('WP_SITEURL', '{url}');
define('WP_ENVIRONMENT_TYPE', 'local');  // Application passwords without HTTPS.
define('WP_HTTP_BLOCK_EXTERNAL', true); define('DISABLE_WP_CRON', true);
$table_prefix = 'wp_';
require ABSPATH . 'wp-settings.php';
add_filter('pre_http_request', fn() => new WP_Error('offline', 'No request leaves.'));
add_filter('pre_wp_mail', '__return_true');
"""
_INSTALL = """<?php
(new mysqli('localhost', 'blog', '', '', 0, __DIR__ . '/socket'))->query('CREATE DATABASE blog');
define('WP_INSTALLING', true);
require __DIR__ . '/config.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';
wp_install('News', 'administrator', 'administrator@example.com', false);
foreach (['author', 'editor', 'subscriber'] as $role) {
    $id = wp_insert_user(['user_login' => $role, 'user_pass' => wp_generate_password(), 'role' => $role]);
    [$password] = WP_Application_Passwords::create_new_application_password($id, ['name' => 'desk']);
    echo "$role $password", PHP_EOL;
}
"""


class WordPress:
    """It has a user named for each role. An author's HTML is filtered, and an editor's is not."""

    @staticmethod
    def is_installed():
        return _CORE.is_dir() and _MARIADB.exists() and shutil.which("php")

    def __enter__(self):
        with ExitStack() as stack:
            self._stack = stack
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="proofdesk-wp-")))
            port = free_port()
            self.url = f"http://127.0.0.1:{port}"
            self._start_database()
            (self.folder / "content").mkdir()
            (self.folder / "config.php").write_text(_CONFIG.format(core=_CORE, url=self.url))
            (self.folder / "install.php").write_text(_INSTALL)
            (self.folder / "index.php").write_text("<?php require __DIR__ . '/config.php'; wp();")
            made = subprocess.check_output([*_PHP, "install.php"], cwd=self.folder, text=True)
            self._passwords = dict(line.split() for line in made.splitlines())
            self._start(*_PHP, "-S", f"127.0.0.1:{port}", "index.php")
            wait_for(lambda: _listens(socket.AF_INET, ("127.0.0.1", port)), 60, "PHP")
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exception):
        self._stack.close()

    def settings(self, role):
        return {
            "WORDPRESS_URL": self.url,
            "WORDPRESS_USER": role,
            "WORDPRESS_PASSWORD": self._passwords[role],
        }

    def post(self, number, **changes):
        """The post, after a person has made these changes to it in WordPress."""
        return httpx.request(
            "POST" if changes else "GET",
            self.url,
            params={"rest_route": f"/wp/v2/posts/{number}", "context": "edit"},
            json=changes or None,
            auth=("editor", self._passwords["editor"]),
            timeout=60,
            trust_env=False,
        ).json()

    def _start_database(self):
        (self.folder / "data").mkdir()
        place = str(self.folder / "socket")
        options = ["--skip-networking", "--skip-grant-tables", "--innodb-log-file-size=8M"]
        paths = [
            f"--datadir={self.folder / 'data'}",
            f"--socket={place}",
            f"--pid-file={self.folder / 'pid'}",
        ]
        self._start(_MARIADB, "--no-defaults", f"--user={getpass.getuser()}", *paths, *options)
        wait_for(lambda: _listens(socket.AF_UNIX, place), 60, "MariaDB")

    def _start(self, *command):
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(command, cwd=self.folder, stdout=quiet, stderr=quiet)
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)


def _listens(family, place):
    with socket.socket(family) as probe:
        return probe.connect_ex(place) == 0

"""The product's settings in a throwaway home, with every outside service off."""

import atexit
import os
import shutil
import tempfile

_home = tempfile.mkdtemp(prefix="proofdesk-test-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)

for _name in list(os.environ):
    if _name.startswith(("PROOFDESK_", "OPENAI_", "WORDPRESS_", "SEARXNG_", "BRAVE_", "TAVILY_", "EMAIL_")):
        del os.environ[_name]
os.environ.update(
    PROOFDESK_HOME=_home,
    PROOFDESK_ENV_FILE=os.devnull,
    PROOFDESK_SEARCH="off",
    PROOFDESK_ARCHIVE_URL="",
    PROOFDESK_TRIAL_URL="off",
    PROOFDESK_FETCH_DELAY="0",
    DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""),
    REDIS_URL="",
    HF_HUB_OFFLINE="1",
)

from editorial.site.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES["default"]["CONN_MAX_AGE"] = 0  # noqa: F405
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):  # noqa: F405
    # On disk, so that worker threads and the live server share it as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": os.path.join(_home, "test.sqlite3")}  # noqa: F405, PTH118

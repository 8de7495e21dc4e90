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
    PROOFDESK_FETCH_DELAY="0",
    DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""),
    REDIS_URL="",
    HF_HUB_OFFLINE="1",
)

from editorial.site.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

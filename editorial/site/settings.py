"""Settings, from the environment or a `.env` file. docs/configuration.md describes each."""

from pathlib import Path

import environ

env = environ.Env()
PROOFDESK_HOME = Path(env.str("PROOFDESK_HOME", "~/.proofdesk")).expanduser()
SECRET_KEY = "placeholder"
USE_TZ = True
INSTALLED_APPS: list[str] = []

OPENAI_BASE_URL = env.str("OPENAI_BASE_URL", "")
OPENAI_API_KEY = env.str("OPENAI_API_KEY", "")
PROOFDESK_MODEL = env.str("PROOFDESK_MODEL", "")
PROOFDESK_ROLE_MODELS = {
    role: env.str(f"PROOFDESK_{role.upper()}_MODEL", "")
    for role in ("researcher", "writer", "reviser", "checker")
}
PROOFDESK_SECOND_OPINION = env.bool("PROOFDESK_SECOND_OPINION", False)
PROOFDESK_CONTEXT_TOKENS = env.int("PROOFDESK_CONTEXT_TOKENS", 0)  # 0: ask the server, else assume
PROOFDESK_MODEL_TIMEOUT = env.float("PROOFDESK_MODEL_TIMEOUT", 180)
PROOFDESK_MODEL_CONCURRENCY = env.int("PROOFDESK_MODEL_CONCURRENCY", 8)
PROOFDESK_MODEL_IS_LOCAL = env.bool("PROOFDESK_MODEL_IS_LOCAL", False)  # beside loopback, which is
PROOFDESK_PRICES = env.json("PROOFDESK_PRICES", {})  # {"model": [input, output]} per million tokens
PROOFDESK_MAX_CALLS = env.int("PROOFDESK_MAX_CALLS", 300)
PROOFDESK_MAX_TOKENS = env.int("PROOFDESK_MAX_TOKENS", 1_500_000)
PROOFDESK_MAX_MINUTES = env.int("PROOFDESK_MAX_MINUTES", 30)

PROOFDESK_RANKING_MODEL = env.str("PROOFDESK_RANKING_MODEL", "cross-encoder/ms-marco-MiniLM-L6-v2")
PROOFDESK_EMBEDDING_MODEL = env.str("PROOFDESK_EMBEDDING_MODEL", "sentence-transformers/all-MiniLM-L6-v2")
PROOFDESK_ENTAILMENT_MODEL = env.str(
    "PROOFDESK_ENTAILMENT_MODEL", "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
)

PROOFDESK_SEARCH = env.list("PROOFDESK_SEARCH", default=[])  # names, or "off"; empty: by what is configured
SEARXNG_URL = env.str("SEARXNG_URL", "")
BRAVE_API_KEY = env.str("BRAVE_API_KEY", "")
TAVILY_API_KEY = env.str("TAVILY_API_KEY", "")
PROOFDESK_FETCH_ALLOW = env.list("PROOFDESK_FETCH_ALLOW", default=[])
PROOFDESK_FETCH_DELAY = env.float("PROOFDESK_FETCH_DELAY", 1.0)
PROOFDESK_CONTACT = env.str("PROOFDESK_CONTACT", "")
PROOFDESK_ARCHIVE_URL = env.str("PROOFDESK_ARCHIVE_URL", "https://archive.org/wayback/available")

WORDPRESS_URL = env.str("WORDPRESS_URL", "")
WORDPRESS_USER = env.str("WORDPRESS_USER", "")
WORDPRESS_PASSWORD = env.str("WORDPRESS_PASSWORD", "")

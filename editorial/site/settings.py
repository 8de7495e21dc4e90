"""Settings, from the environment or a `.env` file. docs/configuration.md describes each."""

from pathlib import Path
from urllib.parse import urlsplit

import environ

from editorial.site.home import prepare_home, stored_secret_key

env = environ.Env()
env.read_env(env.str("PROOFDESK_ENV_FILE", ".env"), encoding="utf-8-sig")

PROOFDESK_HOME = prepare_home(env.str("PROOFDESK_HOME", "") or "~/.proofdesk")
PROOFDESK_URL = env.str("PROOFDESK_URL", "").rstrip("/")
REDIS_URL = env.str("REDIS_URL", "")
PROOFDESK_LEASE_SECONDS = env.float("PROOFDESK_LEASE_SECONDS", 60)
PROOFDESK_WATCH_HOURS = env.float("PROOFDESK_WATCH_HOURS", 24)
PROOFDESK_WATCH_DAYS = env.int("PROOFDESK_WATCH_DAYS", 365)

# Models and outside services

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

# Django

SECRET_KEY = env.str("PROOFDESK_SECRET_KEY", "") or stored_secret_key(PROOFDESK_HOME)
DEBUG = env.bool("PROOFDESK_DEBUG", False)
ROOT_URLCONF = "editorial.site.urls"
WSGI_APPLICATION = "editorial.site.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = env.str("PROOFDESK_TIME_ZONE", "UTC")
LANGUAGE_CODE = "en-gb"
USE_TZ = True

INSTALLED_APPS = [
    "editorial",
    "research",
    "common",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "template_partials",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "editorial.site.middleware.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

if _database_url := env.str("DATABASE_URL", ""):
    _database = env.db_url_config(_database_url)
else:
    _database = {"ENGINE": "django.db.backends.sqlite3", "NAME": PROOFDESK_HOME / "proofdesk.sqlite3"}
if _database.get("ENGINE") == "django.db.backends.sqlite3":
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL",
    }
DATABASES = {"default": {"CONN_MAX_AGE": 300, "CONN_HEALTH_CHECKS": True, **_database}}

# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
_package = Path(__file__).resolve().parents[1]
_assets = _package if (_package / "templates").is_dir() else _package.parent

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "editorial.access.role_context",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static"]
WHITENOISE_USE_FINDERS = True

LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "queue"
LOGOUT_REDIRECT_URL = "sign-in"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

_public = urlsplit(PROOFDESK_URL)
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *filter(None, [_public.hostname])]
CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"] if PROOFDESK_URL else []
if _public.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_REDIRECT_EXEMPT = [r"^health/?$"]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "object-src": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

EMAIL_URL = env.str("EMAIL_URL", "")
globals().update(env.email_url_config(EMAIL_URL or "dummymail://"))
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.str("PROOFDESK_FROM_EMAIL", "proofdesk@localhost")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "{asctime} {levelname} {name} {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"proofdesk": {"level": env.str("PROOFDESK_LOG_LEVEL", "INFO").upper()}},
}

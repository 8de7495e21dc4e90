"""Settings, from the environment or a `.env` file. docs/configuration.md describes each."""

import os
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

from editorial.site import environment as env
from editorial.site.home import prepare_home, stored_secret_key

env.load_env_file()

PROOFDESK_HOME = prepare_home(env.text("PROOFDESK_HOME", "~/.proofdesk"))
PROOFDESK_URL = env.site_url("PROOFDESK_URL")
REDIS_URL = env.redis_url("REDIS_URL")
PROOFDESK_LEASE_SECONDS = env.number("PROOFDESK_LEASE_SECONDS", 60, least=0.1)
PROOFDESK_WATCH_HOURS = env.number("PROOFDESK_WATCH_HOURS", 24, least=0.0001)
PROOFDESK_WATCH_DAYS = env.whole_number("PROOFDESK_WATCH_DAYS", 365, least=0)

# Models and outside services

OPENAI_BASE_URL = env.text("OPENAI_BASE_URL")
OPENAI_API_KEY = env.text("OPENAI_API_KEY")
PROOFDESK_MODEL = env.text("PROOFDESK_MODEL")
PROOFDESK_ROLE_MODELS = {
    role: env.text(f"PROOFDESK_{role.upper()}_MODEL")
    for role in ("researcher", "writer", "reviser", "checker")
}
PROOFDESK_SECOND_OPINION = env.flag("PROOFDESK_SECOND_OPINION")
PROOFDESK_CONTEXT_TOKENS = env.whole_number("PROOFDESK_CONTEXT_TOKENS", 0, least=0)  # 0: ask the server
PROOFDESK_MODEL_TIMEOUT = env.number("PROOFDESK_MODEL_TIMEOUT", 600, least=0.1)
PROOFDESK_MODEL_CONCURRENCY = env.whole_number("PROOFDESK_MODEL_CONCURRENCY", 16)
PROOFDESK_REASONING_EFFORT = env.text("PROOFDESK_REASONING_EFFORT").lower()
PROOFDESK_TOKENS_A_MINUTE = env.whole_number("PROOFDESK_TOKENS_A_MINUTE", 0, least=0)  # 0: ask the server
PROOFDESK_MODEL_IS_LOCAL = env.flag("PROOFDESK_MODEL_IS_LOCAL")  # declared: loopback alone proves nothing
PROOFDESK_PRICES = env.prices("PROOFDESK_PRICES")  # {"model": [input, output]} per million tokens
PROOFDESK_MAX_CALLS = env.whole_number("PROOFDESK_MAX_CALLS", 300)
PROOFDESK_MAX_TOKENS = env.whole_number("PROOFDESK_MAX_TOKENS", 1_500_000)
PROOFDESK_MAX_MINUTES = env.whole_number("PROOFDESK_MAX_MINUTES", 30)

PROOFDESK_RANKING_MODEL = env.text("PROOFDESK_RANKING_MODEL", "cross-encoder/ms-marco-MiniLM-L6-v2")
PROOFDESK_EMBEDDING_MODEL = env.text("PROOFDESK_EMBEDDING_MODEL", "sentence-transformers/all-MiniLM-L6-v2")
PROOFDESK_ANSWER_MODEL = env.text("PROOFDESK_ANSWER_MODEL", "deepset/roberta-base-squad2")
PROOFDESK_SPEECH_MODEL = env.text("PROOFDESK_SPEECH_MODEL", "openai/whisper-small")
PROOFDESK_ENTAILMENT_MODEL = env.text(
    "PROOFDESK_ENTAILMENT_MODEL", "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
)
PROOFDESK_CLOSE_READING_MODEL = env.text(  # or "off"
    "PROOFDESK_CLOSE_READING_MODEL", "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
)

PROOFDESK_SEARCH = env.items("PROOFDESK_SEARCH")  # names, or "off"; empty: by what is configured
SEARXNG_URL = env.text("SEARXNG_URL")
BRAVE_API_KEY = env.text("BRAVE_API_KEY")
TAVILY_API_KEY = env.text("TAVILY_API_KEY")
PROOFDESK_FETCH_ALLOW = env.items("PROOFDESK_FETCH_ALLOW")
PROOFDESK_FETCH_DELAY = env.number("PROOFDESK_FETCH_DELAY", 1.0, least=0)
PROOFDESK_CONTACT = env.text("PROOFDESK_CONTACT")
# Here alone a blank value differs from an unset one: it turns the look-up off.
PROOFDESK_ARCHIVE_URL = os.environ.get(
    "PROOFDESK_ARCHIVE_URL", "https://archive.org/wayback/available"
).strip()

PROOFDESK_PROXY = env.proxy_url("PROOFDESK_PROXY")
PROOFDESK_CA_FILE = env.certificates("PROOFDESK_CA_FILE")
PROOFDESK_TRIAL_URL = env.text("PROOFDESK_TRIAL_URL")  # the page that the live tests fetch, or "off"

WORDPRESS_URL = env.text("WORDPRESS_URL")
WORDPRESS_USER = env.text("WORDPRESS_USER")
WORDPRESS_PASSWORD = env.text("WORDPRESS_PASSWORD")

# Django

SECRET_KEY = env.text("PROOFDESK_SECRET_KEY") or stored_secret_key(PROOFDESK_HOME)
DEBUG = env.flag("PROOFDESK_DEBUG")
ROOT_URLCONF = "editorial.site.urls"
WSGI_APPLICATION = "editorial.site.wsgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = env.time_zone("PROOFDESK_TIME_ZONE")
LANGUAGE_CODE = "en-gb"
USE_TZ = True

INSTALLED_APPS = [
    "editorial",
    "editorial.accounts",
    "editorial.publishing",
    "editorial.fairness",
    "research",
    "common",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "editorial.site.middleware.PlainFailures",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "editorial.site.middleware.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

_SQLITE = "django.db.backends.sqlite3"
_database = env.database("DATABASE_URL") or {"ENGINE": _SQLITE, "NAME": PROOFDESK_HOME / "proofdesk.sqlite3"}
if _database["ENGINE"] == _SQLITE:
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        "init_command": "PRAGMA journal_mode=WAL",
    }
else:
    _database["OPTIONS"] = {"connect_timeout": 5, **_database.get("OPTIONS", {})}
DATABASES = {"default": {"CONN_MAX_AGE": 300, "CONN_HEALTH_CHECKS": True, **_database}}

_IN_MEMORY = "django.core.cache.backends.locmem.LocMemCache"
CACHES = {
    "default": {"BACKEND": _IN_MEMORY},
    # Apart, so that the review screen's cards do not push out the API's rate counts.
    "template_fragments": {"BACKEND": _IN_MEMORY, "LOCATION": "cards", "OPTIONS": {"MAX_ENTRIES": 1500}},
}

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
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
# By account and address together: a newsroom often shares one address.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"

# Room for the largest handoff in a request's body, and for the most sources that an assignment takes.
DATA_UPLOAD_MAX_MEMORY_SIZE = 21 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FILES = 520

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

EMAIL_URL = env.text("EMAIL_URL")
globals().update(env.email("EMAIL_URL"))
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.text("PROOFDESK_FROM_EMAIL", "proofdesk@localhost")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": {"format": "{asctime} {levelname} {name} {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"proofdesk": {"level": env.log_level("PROOFDESK_LOG_LEVEL")}},
}

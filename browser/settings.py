"""Every setting that comes from the environment is listed in docs/settings.md."""

import hashlib
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django
import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from browser import hosting
from browser.installation import stored_secret


class _Environment(environ.Env):
    def get_value(self, var: str, *arguments: Any, **named: Any) -> Any:
        try:
            return super().get_value(var, *arguments, **named)
        except ValueError:
            raise ImproperlyConfigured(f"The setting {var} cannot be read. Is it a plain number?") from None


env = _Environment()

DATA = Path(env.str("TOPICARIUM_DATA", "") or platformdirs.user_data_dir("topicarium")).expanduser().resolve()
DATA.mkdir(mode=0o700, parents=True, exist_ok=True)
SECRET_KEY = stored_secret(DATA / "secret-key")

PUBLIC_ORIGIN, _path = hosting.public_address(env.str("TOPICARIUM_URL", ""))
FORCE_SCRIPT_NAME = _path or None
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *filter(None, [urlsplit(PUBLIC_ORIGIN).hostname])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_ORIGIN] if PUBLIC_ORIGIN else []
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = f"{_path}/"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _tls = PUBLIC_ORIGIN.startswith("https:")
SECURE_HSTS_SECONDS = env.int("TOPICARIUM_HSTS_SECONDS", 86_400) if _tls else 0
# Django would have HSTS cover every subdomain, for good. Those are other people's sites.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
WAITRESS: dict[str, object] = {"url_scheme": "https" if _tls else "http", "url_prefix": _path}
if _proxy := env.str("TOPICARIUM_PROXY", "127.0.0.1" if PUBLIC_ORIGIN else ""):
    _hops = env.int("TOPICARIUM_PROXY_COUNT", 1)
    WAITRESS |= {"trusted_proxy": _proxy, "trusted_proxy_count": _hops, "trusted_proxy_headers": {"x-forwarded-for"}}
RATE_FACTOR = max(0, env.float("TOPICARIUM_RATE_FACTOR", 1))

WORKER_JOBS = env.int("TOPICARIUM_WORKER_JOBS", 2)
JOB_ATTEMPTS = 3
JOB_LOST_SECONDS = env.int("TOPICARIUM_JOB_LOST_SECONDS", 30)
JOB_SHORT_SECONDS = env.int("TOPICARIUM_JOB_SHORT_SECONDS", 60)
CHECKPOINT_SECONDS = env.float("TOPICARIUM_CHECKPOINT_SECONDS", 60)
JOB_STALLED_SECONDS = env.int("TOPICARIUM_JOB_STALLED_SECONDS", 3600)
MAX_STATIC_DOCUMENTS = env.int("TOPICARIUM_MAX_STATIC_DOCUMENTS", 100_000)
MAX_PASTED_CHARACTERS = env.int("TOPICARIUM_MAX_PASTED_CHARACTERS", 200_000)
DATA_UPLOAD_MAX_MEMORY_SIZE = max(2**22, 12 * MAX_PASTED_CHARACTERS)  # A character takes up to 12 bytes in a form.

INSTALLED_APPS = [
    "browser",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "browser.middleware.Uncached",  # After WhiteNoise, whose files anyone may keep.
    "django.middleware.gzip.GZipMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "browser.middleware.Tokens",
    "browser.middleware.Refusals",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "browser.urls"

DATABASES = {"default": hosting.database(env.str("DATABASE_URL", ""), DATA)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
BROKER_URL = hosting.broker(env.str("CELERY_BROKER_URL", ""))

# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
PACKAGE = Path(__file__).resolve().parent
ASSETS = PACKAGE / "assets" if (PACKAGE / "assets").is_dir() else PACKAGE.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {"environment": "browser.templating.environment"},
    },
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",  # For the admin.
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "django.template.context_processors.request",
            ]
        },
    },
]

PLOTLY = Path(find_spec("plotly").origin).parent / "package_data"  # type: ignore[union-attr, arg-type]
STATICFILES_DIRS = [ASSETS / "static", ("plotly", PLOTLY)]
# The address changes whenever a file does, so browsers may keep them all for good.
# It follows their contents and not their dates, because machines that share a data folder must agree on it.
_ours = [path.read_bytes() for path in sorted((ASSETS / "static").rglob("*")) if path.is_file()]
_theirs = f"{(PLOTLY / 'plotly.min.js').stat().st_size} {django.__version__}".encode()
_edition = hashlib.sha256(b"".join([*_ours, _theirs])).hexdigest()[:10]
STATIC_URL, STATIC_ROOT = f"static/{_edition}/", DATA / "static" / _edition
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "whitenoise.storage.CompressedStaticFilesStorage"},
}
WHITENOISE_MAX_AGE = 365 * 24 * 3600

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "style-src": ["'self'", "'unsafe-inline'"],  # Topic colours and bar lengths are style attributes.
        "img-src": ["'self'", "data:", "blob:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "UserAttributeSimilarity")
]
LOGIN_URL, LOGIN_REDIRECT_URL, LOGOUT_REDIRECT_URL = "login", "home", "home"
# Cookies ignore ports, so two sites on one machine need different names.
SESSION_COOKIE_NAME = f"topicarium-{hashlib.sha256(SECRET_KEY.encode()).hexdigest()[:8]}"
DATA_UPLOAD_MAX_NUMBER_FILES = env.int("TOPICARIUM_MAX_UPLOAD_FILES", 20_000)

LANGUAGE_CODE, TIME_ZONE, USE_I18N = "en-gb", "UTC", False
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler", "level": "ERROR"}},
    "root": {"handlers": ["console"]},
}

import os
import re
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest
from django.core.exceptions import ImproperlyConfigured

from editorial.site import settings as product_settings
from editorial.site.checks import check_settings

SOURCE = Path(product_settings.__file__)


def settings_with(**variables):
    with patch.dict(os.environ, variables):
        names = {"__file__": str(SOURCE)}
        exec(SOURCE.read_text(), names)
        return names


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PROOFDESK_MAX_CALLS", "many"),
        ("PROOFDESK_MAX_TOKENS", "1,500"),
        ("PROOFDESK_MODEL_CONCURRENCY", "0"),
        ("PROOFDESK_FETCH_DELAY", "nan"),
        ("PROOFDESK_MODEL_IS_LOCAL", "maybe"),
        ("PROOFDESK_PRICES", '{"model": 3}'),
        ("PROOFDESK_PRICES", '{"model": ["1", "2"]}'),
        ("PROOFDESK_TIME_ZONE", "Mars/Olympus"),
        ("PROOFDESK_LOG_LEVEL", "loud"),
        ("PROOFDESK_URL", "desk.example.org"),
        ("PROOFDESK_URL", "https://example.org/desk"),
        ("PROOFDESK_ENV_FILE", "/no/such/file"),
        ("DATABASE_URL", "postgres://user:hunter2/x@host:port/db"),
        ("DATABASE_URL", "mysql://user:hunter2@host/db"),
        ("REDIS_URL", "localhost:6379"),
        ("EMAIL_URL", "pigeon://user:hunter2@host"),
    ],
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_bad_value_names_its_variable_and_no_password(name, value):
    with pytest.raises(ImproperlyConfigured, match=name) as refusal:
        settings_with(**{name: value})
    assert "hunter2" not in str(refusal.value)


def test_an_env_file_as_people_write_it(tmp_path):
    lines = [
        "export PROOFDESK_MODEL = 'some-model'  # the cheap one",
        "WORDPRESS_PASSWORD=$abc d#ef ${HOME}",
        "PROOFDESK_MAX_CALLS=",
        "PROOFDESK_SECOND_OPINION=Yes",
        "PROOFDESK_FETCH_ALLOW=a.example:80, b.example:443,",
        "PROOFDESK_URL=https://Desk.example.org/",
        "PROOFDESK_TIME_ZONE=europe/london",
        "PROOFDESK_SEARCH=ddgs",
    ]
    (tmp_path / "env").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    read = settings_with(PROOFDESK_ENV_FILE=str(tmp_path / "env"))
    assert read["PROOFDESK_MODEL"] == "some-model"
    assert read["WORDPRESS_PASSWORD"] == "$abc d#ef ${HOME}"
    assert (read["PROOFDESK_MAX_CALLS"], read["PROOFDESK_SECOND_OPINION"]) == (300, True)
    assert read["PROOFDESK_FETCH_ALLOW"] == ["a.example:80", "b.example:443"]
    assert (read["PROOFDESK_URL"], read["TIME_ZONE"]) == ("https://desk.example.org", "Europe/London")
    assert read["PROOFDESK_SEARCH"] == ["off"], "the environment wins"


@pytest.mark.parametrize(
    ("changes", "serious", "named"),
    [
        ({"PROOFDESK_MODEL": "m"}, True, "OPENAI_API_KEY"),
        ({"PROOFDESK_MODEL": "m", "OPENAI_BASE_URL": "localhost"}, True, "OPENAI_BASE_URL"),
        ({"PROOFDESK_SEARCH": ["brave"]}, True, "BRAVE_API_KEY"),
        ({"PROOFDESK_FETCH_ALLOW": ["*"]}, True, "PROOFDESK_FETCH_ALLOW"),
        ({"WORDPRESS_URL": "https://example.org", "WORDPRESS_USER": "u"}, True, "WORDPRESS_PASSWORD"),
        (
            {"WORDPRESS_URL": "http://example.org", "WORDPRESS_USER": "u", "WORDPRESS_PASSWORD": "p"},
            True,
            "https",
        ),
        ({"OPENAI_BASE_URL": "http://localhost:11434/v1"}, False, "PROOFDESK_MODEL"),
        ({"EMAIL_URL": "consolemail://"}, False, "PROOFDESK_URL"),
    ],
)
def test_settings_that_cannot_work_together(settings, changes, serious, named):
    assert check_settings() == []
    for name, value in changes.items():
        setattr(settings, name, value)
    [problem] = check_settings()
    assert problem.is_serious() == serious
    assert named in problem.msg


def test_every_variable_is_documented():
    variables = set(re.findall(r'(?:env\.\w+|environ\.get)\(\s*"([A-Z_]+)"', SOURCE.read_text()))
    manual = (SOURCE.parents[2] / "docs" / "configuration.md").read_text()
    assert len(variables) > 30
    assert {name for name in variables if f"`{name}`" not in manual} == set()


def test_a_public_site_passes_the_deployment_checks_and_loads_no_engine():
    script = """
import sys, django
from django.core.management import call_command
django.setup()
call_command("check", "--deploy", "--fail-level=WARNING")
print([name for name in ("torch", "openai", "editorial.pipeline", "research.engine") if name in sys.modules])
"""
    public = {
        "PROOFDESK_URL": "https://desk.example.org",
        "DJANGO_SETTINGS_MODULE": product_settings.__name__,
    }
    done = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | public, capture_output=True, text=True
    )
    assert done.stdout.splitlines()[-1:] == ["[]"], done.stderr

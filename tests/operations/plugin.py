"""Two options for CI, where nothing may be missing and part of the suite runs again on PostgreSQL."""

import pytest

_DATABASE_FIXTURES = {"db", "transactional_db", "live_server"}


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail a skipped service or browser test.")
    parser.addoption("--database-only", action="store_true", help="Run only the tests that use the database.")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--database-only"):
        config.hook.pytest_deselected(items=[item for item in items if not uses_database(item)])
        items[:] = filter(uses_database, items)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    needed = item.get_closest_marker("service") or item.get_closest_marker("browser")
    if report.skipped and needed and item.config.getoption("--no-skips") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = (
            "failed",
            f"This test may not be skipped here. {report.longrepr[-1]}",
        )
    return report


def uses_database(item):
    return bool(item.get_closest_marker("django_db") or _DATABASE_FIXTURES & set(item.fixturenames))

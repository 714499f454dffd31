"""Each test runs in headless Chromium and Firefox, as the system has them installed."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright
from support import serving
from visitor import Visitor

# Neither browser can look up a host or use a proxy, so neither reaches beyond loopback.
BROWSERS = {
    "chromium": {
        "args": ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"],
    },
    "firefox": {
        # Playwright drives a stock Firefox by WebDriver BiDi.
        "channel": "moz-firefox",
        "firefox_user_prefs": {"network.dns.disabled": True, "network.proxy.type": 0},
    },
}


def pytest_itemcollected(item):
    """Playwright's support for a stock Firefox is experimental, and a step there rarely hangs."""
    if "firefox" in item.name:
        item.add_marker(pytest.mark.flaky(reruns=1, only_rerun="TimeoutError"))


@pytest.fixture(scope="session")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="session", params=BROWSERS)
def browser(request, downloads):
    name = request.param
    program = os.environ.get(name.upper()) or shutil.which(name)
    assert program, f"install {name}, or name it in the variable {name.upper()}"
    with sync_playwright() as playwright:
        kind = getattr(playwright, name)
        yield kind.launch(executable_path=program, downloads_path=downloads, **BROWSERS[name])


@pytest.fixture(scope="session")
def ready_url():
    with serving("ready") as url:
        yield url


@pytest.fixture(scope="session")
def linear_url(linear_folder):
    with serving(linear_folder) as url:
        yield url


@pytest.fixture
def visit(browser, downloads, tmp_path):
    """Opens a server's page in a browser that has kept nothing."""
    visitors = []

    def at(url, **options):
        visitors.append(Visitor(browser, url, downloads, tmp_path, **options))
        return visitors[-1]

    yield at
    for visitor in visitors:
        visitor.leave()


@pytest.fixture
def user(visit, linear_url):
    """With a model of one label, whose scores the fixture `model` gives."""
    return visit(linear_url)


@pytest.fixture
def ready_user(visit, ready_url):
    return visit(ready_url)

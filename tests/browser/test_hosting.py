import base64
import hashlib
import re
import subprocess
import time
import urllib.error
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from metaphylo.sources import atlas
from tests.browser import driver

DOC = Path(__file__).parents[2] / "docs" / "hosting.md"


@contextmanager
def nginx(executable, folder, upstream_port):
    """The documented block, on a free loopback port."""
    port = driver.free_port()
    digest = base64.b64encode(hashlib.sha1(b"secret").digest()).decode()
    (folder / "passwords").write_text(f"lab:{{SHA}}{digest}\n")
    block = re.search(r"```nginx\n(.*?)```", DOC.read_text(), re.DOTALL)[1]
    block = block.replace("/etc/nginx/metaphylo.htpasswd", f"{folder}/passwords")
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}}\n"
        f"http {{ access_log off; {' '.join(f'{kind}_temp_path {folder};' for kind in kinds)}\n"
        f"server {{ listen 127.0.0.1:{port}; location = /up {{ return 200; }}\n"
        f"{block.replace(':8501', f':{upstream_port}')} }} }}"
    )
    process = subprocess.Popen([executable, "-e", "stderr", "-c", folder / "nginx.conf"])
    process.url = f"http://127.0.0.1:{port}/metaphylo"
    try:
        driver.wait_until_up(f"http://127.0.0.1:{port}/up", process)
        yield process
    finally:
        process.kill()
        process.wait()


@pytest.fixture(scope="module")
def hosted(browser):
    with driver.server("--hosted", "--server.baseUrlPath=metaphylo", path="/metaphylo") as server:
        yield server


def test_behind_nginx_under_a_sub_path_with_a_password(visit, hosted, program, tmp_path):
    port = int(re.search(r":(\d+)/", hosted.url)[1])
    (tmp_path / "own.nwk").write_text("((eco,stm),(bsu,sau),mja);")
    with nginx(program("nginx"), tmp_path, port) as proxy:
        with pytest.raises(urllib.error.HTTPError, match="401"):
            urllib.request.urlopen(f"{proxy.url}/compare")
        visitor = visit(
            "compare", proxy, http_credentials={"username": "lab", "password": "secret"}
        )
        visitor.page.get_by_role("button", name="Your tree and metadata").click()
        visitor.upload("Newick tree", tmp_path / "own.nwk")
        visitor.page.keyboard.press("Escape")
        assert len(visitor.tree_labels(1)) == 5
        visitor.reload()
        assert len(visitor.tree_labels(1)) == 5
        visitor.go("Data")
        assert visitor.download("Table").startswith(b"organism\tname")
        visitor.click("Share")
        visitor.page.get_by_role("button", name="Store and make the link").click()
        link = visitor.page.get_by_role("dialog").locator("code").inner_text()
        assert link.startswith(f"{proxy.url}/data?")


def test_it_listens_here_only_and_asks_no_other_host(visit, dashboard):
    sockets = psutil.Process(dashboard.pid).net_connections()
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
    visitor, asked = visit(), []
    visitor.page.on("request", lambda request: asked.append(request.url))
    visitor.open("data")
    assert asked
    assert [url for url in asked if not url.startswith((dashboard.url, "data:", "blob:"))] == []


def test_long_jobs_queue_spare_quick_visitors_and_end_when_unwanted(visit, hosted):
    def start_long_job():
        visitor = visit("data", hosted)
        many = ",".join(atlas.load().ids[::21])
        visitor.page.goto(f"{hosted.url}/compare?left=rdl&right=none&support=500&organisms={many}")
        visitor.page.get_by_text(re.compile("Jackknife of RDL|Waiting for another")).wait_for()
        return visitor

    first = start_long_job()
    first.page.get_by_text(re.compile(r"Jackknife of RDL: about \d+ s left")).wait_for()
    first.page.wait_for_timeout(2000)  # by now it has the turn
    second = start_long_job()
    second.page.get_by_text("Waiting for another visitor's long job").wait_for()
    second.context.close()
    assert len(visit("?organisms=eco,bsu,mja,sau", hosted).tree_labels()) == 4
    first.page.get_by_role("button", name="Cancel").click()
    first.page.get_by_text("Stopped.").wait_for()
    first.page.get_by_role("button", name="Go on").click()
    first.page.get_by_text("Jackknife of RDL").wait_for()
    first.context.close()

    server = psutil.Process(hosted.pid)
    deadline = time.monotonic() + 20  # the job itself would take minutes
    while server.cpu_percent(interval=0.5) > 10:
        assert time.monotonic() < deadline, "the server works on for a visitor who left"

import os
import signal
import sys

import pytest
from distributed import Client, LocalCluster

import metaphylo
from benchmarks.ancestors_accuracy import Condition, everywhere, fitted, simulate
from metaphylo import jobs, memory
from metaphylo.analyses.ancestors import fitting, passes
from metaphylo.errors import InputError
from metaphylo.methods.recipe import Recipe
from metaphylo.methods.registry import METHODS
from metaphylo.sources import atlas
from tests.browser.driver import free_port
from tests.trees.plain import random_tree


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, processes=True, **options) as started, Client(started) as client:
        yield client


def tasks_run(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@pytest.mark.parametrize("method", METHODS)
def test_a_cluster_gives_the_same_bytes(cli, cluster, method):
    flags = "distances", "--method", method, "--organisms", ",".join(atlas.load().ids[::45])
    flags += ("--option", "share=0.5") * (method == "mmal")
    local, before = cli(*flags).out, tasks_run(cluster)
    memory.clear()
    assert cli(*flags, "--scheduler", cluster.scheduler.address).out == local
    assert tasks_run(cluster) > before + 1


def test_a_cluster_gives_the_same_support(cli, cluster):
    flags = "tree", "--organisms", ",".join(atlas.load().ids[::200]), "--support", 40
    local, before = cli(*flags).out, tasks_run(cluster)
    memory.clear()
    assert cli(*flags, "--scheduler", cluster.scheduler.address).out == local
    assert tasks_run(cluster) > before + 40


def test_a_killed_worker_changes_nothing(cluster):
    recipe = Recipe.of("rdl")
    view = recipe.view(atlas.load().select(atlas.load().ids[::15]))
    local = recipe.distances(view).matrix
    workers = list(cluster.run(os.getpid).values())
    assert os.getpid() not in workers

    def kill_one(label, done, total):
        if 1 <= done < total - 4 and len(workers) == 2:
            os.kill(workers.pop(), signal.SIGKILL)

    with jobs.running(scheduler=cluster.scheduler.address, progress=kill_one):
        assert recipe.distances(view).matrix.tobytes() == local.tobytes()
    assert len(workers) == 1


def test_no_scheduler_and_no_dask_say_so(monkeypatch):
    monkeypatch.setattr(jobs.cluster, "CONNECT_SECONDS", 0.3)
    address = f"tcp://127.0.0.1:{free_port()}"
    with (
        pytest.raises(InputError, match="No Dask scheduler answers"),
        jobs.running(scheduler=address),
    ):
        pass
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match="'cluster' extra"), jobs.running(scheduler=address):
        pass


def test_a_cluster_gives_the_same_ancestors(cluster, monkeypatch):
    monkeypatch.setattr(passes, "_NODES_FOR_CLUSTER", 0)
    monkeypatch.setattr(fitting, "MOST_ROUNDS", 3)
    history = simulate(random_tree(0, 12), 60, Condition(), 0)
    local, before = everywhere(fitted(history)), tasks_run(cluster)
    with jobs.running(scheduler=cluster.scheduler.address):
        assert (everywhere(fitted(history)).loss == local.loss).all()
    assert tasks_run(cluster) > before + 3


@pytest.mark.parametrize("job", [metaphylo.traits, metaphylo.predict])
def test_a_cluster_gives_the_same_findings_and_predictions(cluster, job):
    dataset = metaphylo.load(preset="traits")
    local, before = job(dataset, "Phototroph", of="modules"), tasks_run(cluster)
    memory.clear()
    with jobs.running(scheduler=cluster.scheduler.address):
        assert job(dataset, "Phototroph", of="modules").equals(local)
    assert tasks_run(cluster) > before + 1

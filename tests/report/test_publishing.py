"""What it takes for a result file to be published in results/."""

import json

import pytest

from script_runner import ROOT, run

PUBLISHED = sorted([*ROOT.glob("results/reference/*-standard.json"), *ROOT.glob("results/gpus/*.json")])


def test_every_published_file_is_fit_to_be():
    assert run("check-results", *PUBLISHED).stderr.count("fit to publish") == len(PUBLISHED) >= 2


def faster(document):
    for key in ("bytes_per_second", "items_per_second"):
        document["benchmarks"][0][key] *= 1.01


def setting(**changes):
    return lambda document: document["context"]["scanbench"].update(changes)


UNFIT = {
    "not the standard suite as that ships": setting(suite={"name": "standard", "version": 2, "hash": "other"}),
    "not finished": setting(complete=False),
    "only one shard": setting(shard=[1, 2]),
    "a CPU driver": lambda document: document["context"]["scanbench"]["device"].update(type="cpu"),
    "tuned": setting(profile={"name": "mine", "hash": "1"}),
    "not committed": setting(revision="abc-dirty"),
    "a home folder": setting(label="from C:\\Users\\zoe\\runs"),
    "a folder or a secret: /srv/client/run.json": setting(command=["scanbench", "--out", "/srv/client/run.json"]),
    "no scan was timed": lambda document: document.update(benchmarks=[]),
    "do not follow from its samples": faster,
}


def test_each_fault_is_named(tmp_path):
    for number, change in enumerate(UNFIT.values()):
        document = json.loads(PUBLISHED[0].read_text(encoding="utf-8"))
        change(document)
        (tmp_path / f"{number}.json").write_text(json.dumps(document))
    *lines, last = run("check-results", *sorted(tmp_path.iterdir()), status=2).stderr.splitlines()
    assert [fault in line for fault, line in zip(UNFIT, lines, strict=True)] == [True] * len(UNFIT)
    assert "10 of 10 files" in last


@pytest.mark.parametrize("name", ["", "../up", "RTX 4090"])
def test_adding_a_gpu_takes_a_plain_name(name):
    assert "rtx-4090" in run("add-gpu", name, status=2).stderr

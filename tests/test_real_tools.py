"""Studies that keep their results with the real DVC, Git LFS and Hydra, with telemetry off and no network."""

import importlib.util
import os
import random
import sys

import pytest
from lab import GOOD, needs, with_keys

HYDRA_PYTHON = os.environ.get("HYDRA_PYTHON") or (importlib.util.find_spec("hydra") and sys.executable)
WRITE = """\
import pathlib, sys
for path, text in zip(sys.argv[1::2], sys.argv[2::2]):
    pathlib.Path(path).parent.mkdir(parents=True, exist_ok=True)
    pathlib.Path(path).write_bytes(text.encode())
"""
HYDRA_APP = """\
import json, random
import hydra
from hydra.core.hydra_config import HydraConfig

@hydra.main(version_base=None, config_path=".", config_name="config")
def main(config):
    with open(HydraConfig.get().runtime.output_dir + "/metrics.json", "w") as file:
        json.dump({"acc": 0.6 + random.random() / 10, "loss": random.random(), "time": random.random()}, file)

main()
"""


def freeze(lab, ids, files="*.csv"):
    for id in ids:
        keys = f"""
            id: {id}
            results: [out/{id}/]
            data: {{t: "out/{id}/{files}"}}
            gates: [{{id: good, verdict: ACCEPT, when: "mean(t.acc) >= 0.5"}}, {{id: bad, verdict: REJECT}}]
        """
        lab.write({f"{id}.md": with_keys(keys)})
    lab.commit({"write.py": WRITE})
    lab.prereg("freeze", *(f"{id}.md" for id in ids))


def table(name, accuracy=0.7):
    dice = random.Random(name)
    return "acc,loss\n" + "".join(f"{accuracy + dice.random() / 10},{dice.random()}\n" for _ in range(4))


def run(lab, id, files):
    lab.prereg("run", id, "--", sys.executable, "write.py", *(word for pair in files.items() for word in pair))


def verdicts(lab):
    return {record.id: record.verdict.verdicts["primary"] for record in lab.verify().records}


def errors(lab):
    return sorted((each.record, each.rule) for each in lab.verify().findings if each.severity == "error")


def unchecked(lab):
    return {each.record for each in lab.verify().findings if each.rule == "content-unchecked"}


def dvc(lab, *arguments):
    lab.spawn("dvc", *arguments)


@pytest.fixture
def dvc_lab(lab, tmp_path, monkeypatch):
    monkeypatch.setenv("DVC_NO_ANALYTICS", "1")
    monkeypatch.setenv("DVC_SITE_CACHE_DIR", str(tmp_path / "site"))
    monkeypatch.setenv("DVC_GLOBAL_CONFIG_DIR", str(tmp_path / "dvc"))
    settings = "[core]\nanalytics = false\ncheck_update = false\nremote = store\n"
    lab.write({"../dvc/config": f"{settings}['remote \"store\"']\nurl = {(tmp_path / 'store').as_posix()}\n"})
    dvc(lab, "init")
    lab.commit({})
    return lab


@pytest.fixture
def lfs_lab(lab):
    lab.git("lfs", "install", "--skip-repo")
    lab.git("lfs", "track", "*.csv", "*.bin")
    lab.commit({})
    return lab


@needs("dvc")
def test_dvc_files_folders_and_pipelines(dvc_lab):
    lab = dvc_lab
    freeze(lab, ["FILE", "FOLDER", "STAGE"])
    lab.write({"out/FILE/1.csv": table("file")})
    run(lab, "FOLDER", {"out/FOLDER/1.csv": table("first"), "out/FOLDER/2.csv": table("second")})
    dvc(lab, "add", "out/FILE/1.csv", "out/FOLDER")
    outputs = {"out/STAGE/models/1.txt": table("model"), "out/STAGE/1.csv": table("metric", 0.2)}
    arguments = [word for pair in outputs.items() for word in pair]
    stage = f"""
        stages:
          train:
            cmd: '"{sys.executable}" stage.py'
            outs: [out/STAGE/models]
            metrics: [out/STAGE/1.csv: {{cache: false}}]
    """
    lab.commit({"stage.py": f"import sys\nsys.argv += {arguments}\n{WRITE}", "dvc.yaml": stage})
    lab.prereg("run", "STAGE", "--", "dvc", "repro", "-q")
    lab.commit({})
    expected = {"FILE": "ACCEPT", "FOLDER": "ACCEPT", "STAGE": "REJECT"}
    stamps = dict.fromkeys(["out/FILE/1.csv", "out/FOLDER/1.csv", "out/FOLDER/2.csv", *outputs], GOOD)
    assert (verdicts(lab), lab.stamps(), lab.rules()) == (expected, stamps, [])

    dvc(lab, "push")
    clone = lab.clone()
    assert errors(clone) == []
    assert verdicts(clone) == {"FILE": None, "FOLDER": None, "STAGE": "REJECT"}
    assert clone.stamps() == stamps
    for id in "FILE", "FOLDER":
        assert "dvc pull" in clone.prereg("verdict", id, code=3).words
    dvc(clone, "pull")
    assert (verdicts(clone), clone.stamps(), clone.rules()) == (expected, stamps, [])


@needs("dvc")
def test_dvc_hides_no_cheat(dvc_lab):
    lab = dvc_lab
    lab.write({"pilot/1.csv": table("pilot"), "out/EARLY/1.csv": table("early")})
    dvc(lab, "add", "pilot", "out/EARLY")
    lab.commit({"out/EARLY/1.csv": None, "EARLY.md": "# A plan\n"})
    assert "out/EARLY/1.csv" in lab.prereg("freeze", "EARLY.md", "--results", "out/EARLY/", code=1).words

    freeze(lab, ["COPIED", "DROPPED", "EDITED", "FORMATTED", "REPLACED"])
    run(lab, "FORMATTED", {"out/FORMATTED/1.csv": table("formatted").replace("\n", "\r\n")})
    run(lab, "DROPPED", {"out/DROPPED/1.csv": table("kept"), "out/DROPPED/2.csv": table("dropped", 0.1)})
    run(lab, "EDITED", {"out/EDITED/1.csv": table("edited", 0.1)})
    lab.write({"out/COPIED/1.csv": table("pilot"), "out/DROPPED/2.csv": None, "out/EDITED/1.csv": table("edited")})
    lab.write({"out/REPLACED/1.csv": table("replaced", 0.1), "out/FORMATTED/1.csv": table("formatted")})
    dvc(lab, "add", "out/COPIED", "out/DROPPED", "out/EDITED", "out/FORMATTED", "out/REPLACED")
    lab.commit({})
    lab.write({"out/REPLACED/1.csv": table("better")})
    dvc(lab, "add", "out/REPLACED")
    lab.commit({})
    assert errors(lab) == [
        ("COPIED", "possible-origin"),
        ("DROPPED", "run-output-missing"),
        ("EDITED", "result-differs-from-run"),
        ("REPLACED", "verdict-changed"),
    ]

    dvc(lab, "push", "--all-commits")
    clone = lab.clone()
    assert errors(clone) == [("COPIED", "possible-origin")]
    assert unchecked(clone) == {"DROPPED", "EDITED", "FORMATTED", "REPLACED"}
    dvc(clone, "pull")
    assert unchecked(clone) == {"REPLACED"}
    dvc(clone, "fetch", "--all-commits")
    assert (errors(clone), unchecked(clone)) == (errors(lab), set())


@needs("git-lfs")
def test_lfs_tables_and_a_large_output(lfs_lab, monkeypatch):
    lab = lfs_lab
    freeze(lab, ["S"])
    run(lab, "S", {"out/S/1.csv": table("lfs")})
    lab.prereg("run", "S", "--", sys.executable, "-c", "open('out/S/model.bin', 'wb').write(b'weights' * 3_000_000)")
    lab.commit({})
    assert lab.git("show", "HEAD:out/S/1.csv").startswith("version https://git-lfs")
    stamps = {"out/S/1.csv": GOOD, "out/S/model.bin": GOOD}
    assert (verdicts(lab), lab.stamps(), lab.rules()) == ({"S": "ACCEPT"}, stamps, [])

    with monkeypatch.context() as patch:
        patch.setenv("GIT_LFS_SKIP_SMUDGE", "1")
        clone = lab.clone()
    assert (verdicts(clone), clone.stamps(), errors(clone)) == ({"S": None}, stamps, [])
    assert "git lfs pull" in clone.prereg("verdict", "S", code=3).words
    clone.git("lfs", "pull")
    assert (verdicts(clone), clone.rules()) == ({"S": "ACCEPT"}, [])


@needs("git-lfs")
def test_lfs_hides_no_cheat(lfs_lab):
    lab = lfs_lab
    lab.commit({"pilot/1.csv": table("pilot")})
    freeze(lab, ["COPIED", "EDITED", "REPLACED"])
    run(lab, "EDITED", {"out/EDITED/1.csv": table("edited", 0.1)})
    lab.commit({"out/COPIED/1.csv": table("pilot"), "out/EDITED/1.csv": table("edited")})
    lab.commit({"out/REPLACED/1.csv": table("replaced", 0.1)})
    lab.commit({"out/REPLACED/1.csv": table("better")})
    assert errors(lab) == [
        ("COPIED", "possible-origin"),
        ("EDITED", "result-differs-from-run"),
        ("REPLACED", "verdict-changed"),
    ]

    clone = lab.clone()
    assert unchecked(clone) == {"REPLACED"}
    clone.git("lfs", "fetch", "--all")
    assert (errors(clone), unchecked(clone)) == (errors(lab), set())


@pytest.mark.skipif(not HYDRA_PYTHON, reason="needs hydra-core, here or in the Python that HYDRA_PYTHON names")
def test_hydra_studies_share_a_config_with_their_pilot(lab):
    config = "seed: 1\nrate: 0.0031250\nmodel: {depth: 12, width: 768, dropout: 0.125, decay: 0.000517}\n"
    lab.commit({"app.py": HYDRA_APP, "config.yaml": config})
    app = HYDRA_PYTHON, "app.py"
    lab.spawn(*app, "--multirun", "seed=1,2", "hydra.sweep.dir=pilot")
    freeze(lab, ["SINGLE", "SWEEP"], "**/metrics.json")
    lab.prereg("run", "SINGLE", "--", *app, "seed=1", "hydra.run.dir=out/SINGLE/0")
    lab.prereg("run", "SWEEP", "--", *app, "--multirun", "seed=1,2", "hydra.sweep.dir=out/SWEEP")
    lab.commit({})
    assert lab.read("out/SWEEP/1/.hydra/config.yaml") == lab.read("pilot/1/.hydra/config.yaml")
    assert (verdicts(lab), lab.rules()) == ({"SINGLE": "ACCEPT", "SWEEP": "ACCEPT"}, [])
    assert set(lab.stamps().values()) == {GOOD}

    lab.commit({"out/SWEEP/2/metrics.json": lab.read("pilot/0/metrics.json")})
    assert errors(lab) == [("SWEEP", "possible-origin")]

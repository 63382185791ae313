"""`init`, the CI files and the action. Their scripts are run as a runner would run them."""

import shutil

import pytest
import yaml
from lab import EDITED, PROJECT, needs

ACTION = yaml.safe_load((PROJECT / "action.yml").read_bytes())


def test_init_twice_changes_nothing(lab):
    said = lab.prereg("init", "--ci", "github", "--source", "git+https://example.org/tool@v1").words
    assert all(name in said for name in ("config.yaml", "prereg.yml", "pre-commit", "pre-merge-commit", "pre-push"))
    assert "git+https://example.org/tool@v1" in lab.read(".github/workflows/prereg.yml")
    assert "Kept" in lab.refused("init", "--ci", "github", code=0)


def test_init_keeps_the_users_pipeline(lab):
    lab.commit({".gitlab-ci.yml": "test: {script: make}\n"})
    assert "include:" in lab.prereg("init", "--ci", "gitlab").words
    assert lab.read(".gitlab-ci.yml") == "test: {script: make}\n"
    ((name, job),) = yaml.safe_load(lab.read(".gitlab/prereg.yml")).items()
    assert (name, job["stage"], job["needs"], job["variables"]["GIT_DEPTH"]) == ("prereg", ".post", [], "0")


def test_a_gitlab_pipeline_of_our_own_runs_once_for_a_push(lab):
    lab.prereg("init", "--ci", "gitlab")
    pipeline = yaml.safe_load(lab.read(".gitlab-ci.yml"))
    assert pipeline["prereg"]["stage"] == "test"
    assert "$CI_OPEN_MERGE_REQUESTS" in pipeline["workflow"]["rules"][0]["if"]


def test_the_github_check_runs_in_a_merge_queue(lab):
    lab.prereg("init", "--ci", "github")
    workflow = yaml.load(lab.read(".github/workflows/prereg.yml"), yaml.BaseLoader)
    assert "merge_group" in workflow["on"]
    assert "merge_group.base_sha" in workflow["jobs"]["verify"]["steps"][-1]["env"]["BEFORE"]


@needs("actionlint")
def test_actionlint_accepts_the_workflow_and_the_action(lab):
    lab.prereg("init", "--ci", "github")
    shutil.copy(PROJECT / "action.yml", lab.path)
    # actionlint reads workflows, so the action is both called from one and spelled out as one.
    call = [{"uses": "./", "with": dict.fromkeys(ACTION["inputs"], "x")}]
    inputs = {name: {"type": "string", "default": each["default"]} for name, each in ACTION["inputs"].items()}
    jobs = {
        name: {"runs-on": "ubuntu-latest", "steps": steps}
        for name, steps in [("call", call), ("inline", ACTION["runs"]["steps"])]
    }
    lab.write(
        {".github/workflows/action.yml": yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": jobs})}
    )
    assert lab.spawn("actionlint").words == ""


def script_of(lab, runner):
    """The runner's verify step, and its names for the base and the old tip."""
    if runner == "action":
        return ACTION["runs"]["steps"][-1]["run"], "BASE", "TRUSTED"
    lab.prereg("init", "--ci", runner, "--no-hooks")
    if runner == "gitlab":
        script = yaml.safe_load(lab.read(".gitlab-ci.yml"))["prereg"]["script"][-1]
        return script, "CI_MERGE_REQUEST_DIFF_BASE_SHA", "CI_COMMIT_BEFORE_SHA"
    *_, on_request, on_push = yaml.safe_load(lab.read(".github/workflows/prereg.yml"))["jobs"]["verify"]["steps"]
    return f'if [ -n "$BASE" ]; then\n{on_request["run"]}\nelse\n{on_push["run"]}\nfi', "BASE", "BEFORE"


@pytest.mark.parametrize("runner", ["github", "gitlab", "action"])
def test_pull_request_first_push_and_force_push(lab, runner):
    script, base, before = script_of(lab, runner)
    lab.git("branch", "target")
    lab.freeze()
    lab.result()
    lost = lab.result("out/unwelcome.txt")
    lab.git("reset", "-q", "--hard", "HEAD~")
    checkout = lab.clone(*["--depth=1"] * (runner == "action"))
    for variables, words, code in [
        ({before: "0" * 40}, "all holds", 0),
        ({base: "origin/target"}, "squash-would-lose-order", 1),
        ({before: lost}, "history-rewritten", 1),
    ]:
        assert words in checkout.spawn("bash", "-eo", "pipefail", "-c", script, code=code, **variables).words


@pytest.mark.parametrize("files", [{}, {"plan.md": EDITED}])
def test_exit_code_is_the_same_in_every_format(frozen, files):
    frozen.commit(files)
    codes = {frozen.prereg("verify", "--format", name, code=None).code for name in ("text", "json", "github", "sarif")}
    assert codes == {len(files)}


def test_annotations_are_capped_and_the_summary_is_whole(frozen, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    frozen.commit({f"out/a,b:{n:02}%.txt": str(n) for n in range(12)})
    frozen.fold(2)
    lines = frozen.prereg("verify", "--format", "github", code=1).out.splitlines()
    assert sum(line.startswith("::error file=out/a%2Cb%3A") for line in lines) == 10
    assert (tmp_path / "summary").read_text().count("error retrospective-result") == 12


def test_sarif_opens_no_alert_for_what_is_disclosed(frozen):
    frozen.move("plan.md", "my plan.md")
    frozen.commit({"my plan.md": EDITED})
    (run,) = frozen.prereg("verify", "--format", "sarif", code=1).json["runs"]
    (result,) = run["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("my%20plan.md", 5)
    assert result["ruleId"] in {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    assert result["partialFingerprints"]["primaryLocationLineHash"] == frozen.finding("frozen-text-edited").id
    frozen.prereg("disclose", "my plan.md", "--reason", "A typo.", "--accept-current")
    (run,) = frozen.prereg("verify", "--format", "sarif").json["runs"]
    assert run["results"] == []
    assert run["properties"]["disclosed"][0]["suppressions"][0]["justification"] == "A typo."

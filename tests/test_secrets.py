"""What `run` hides of a command line, and what it must keep."""

import shlex

import pytest

from prereg_ledger.text.secrets import masked

RANDOM = "9f3Kq0ZxT7" * 4
COMMIT = "5d41402abc4b2a76b9719d911017c592ae5f0c3b"


@pytest.mark.parametrize(
    "line",
    [
        "x --api-key @@ --seed 7",
        "x --openai_api_key=@@",
        "x --apiKey @@",
        "x -password @@",
        "x --hf-token @@",
        "x --client-secret @@",
        "x +logger.wandb.api_key=@@ lr=0.1",
        "env PGPASSWORD=@@ AWS_SECRET_ACCESS_KEY=@@ HF_TOKEN=@@ OPENAI_KEY=@@ API_KEY_2=@@ x",
        "docker run -e DB_PASS=@@ --env=GITHUB_TOKEN=@@ image",
        "x --db=postgres://me:@@@db.example.org:5432/x",
        "x redis://:@@@localhost",
        "x https://x-access-token:@@@example.org/a/b.git",
        "x 'https://example.org/data?page=2&access_token=@@&sort=up'",
        "x 'Server=db;User Id=me;Password=@@;Timeout=5'",
        "curl -H 'Authorization: Bearer @@' -H 'X-Api-Key: @@' -u me:@@ example.org",
        """x --config '{"model": "m", "api_key": "@@", "max_tokens": 5}'""",
        """sh -c 'TOKEN=@@ python x.py --password "@@" --seed 3 && y --token @@'""",
        """python -c "login(token='@@')" """,
        "mysql -u me -p@@ db",
        "sshpass -p @@ ssh -p 22 host",
        "wandb login --relogin @@",
    ],
)
def test_a_named_secret_is_masked_and_the_rest_stays(line):
    typed, logged = (shlex.split(line.replace("@@", value)) for value in ("made-up-1234", "***"))
    assert masked(typed, "/home/me") == logged


@pytest.mark.parametrize("prefix", ["sk-", "sk-ant-api03-", "hf_", "ghp_", "github_pat_", "glpat-", "eyJa.eyJb."])
def test_a_key_of_a_known_shape_needs_no_name(prefix):
    assert masked(["x", prefix + RANDOM, f"-k={prefix}{RANDOM}"], "") == ["x", "***", "-k=***"]


@pytest.mark.parametrize(
    ("typed", "logged"),
    [
        (["--key", RANDOM], ["--key", "***"]),
        ([f"https://{RANDOM}@example.org/a"], ["https://***@example.org/a"]),
        (["ftp://me:p@ss/w:rd@example.org/a"], ["ftp://me:***@example.org/a"]),
        (["git+https://me:p@ss@example.org/a@v1"], ["git+https://me:***@example.org/a@v1"]),
        (["--password", "two words; -x"], ["--password", "***"]),
        (["--password=two words"], ["--password=***"]),
        (["--password", "1234"], ["--password", "***"]),
    ],
)
def test_awkward_secrets(typed, logged):
    assert masked(typed, "") == logged


@pytest.mark.parametrize(
    "line",
    [
        f"x --seed 7041 --commit {COMMIT} --revision={COMMIT} {COMMIT}",
        "x --max-tokens 5 --max_new_tokens=512 --max-token 5 --tokenizer gpt2 --token 50256",
        "x --eos-token '</s>' pad_token=[PAD] --use_auth_token True",
        "x --key accuracy --sort-key val_loss_2 --pass 2 --auth none --keys a,b",
        "x --api-key-file key.txt --credentials ~/creds.json --password-stdin --no-password data",
        "x --token --seed 3",
        "sh -c 'x --api-key $OPENAI_API_KEY'",
        "x https://example.org:8080/a@b git@example.org:a/b.git ssh://git@example.org/a",
        "x --model hf_bert_base_uncased_finetuned_2 sk-learn-baseline-with-defaults",
        "mkdir -p out",
        "python -u train.py a:b",
        "x /home/meg/a /mnt/home/me/a ''",
    ],
)
def test_honest_arguments_stay(line):
    assert masked(shlex.split(line), "/home/me") == shlex.split(line)


def test_the_home_folder_becomes_a_tilde():
    typed = ["/home/me/venv/bin/python", "--data=/home/me", "-I/home/me/x", "/a:/home/me/b"]
    assert masked(typed, "/home/me/") == ["~/venv/bin/python", "--data=~", "-I~/x", "/a:~/b"]
    assert masked([r"c:\users\Me\x", "C:/Users/Me/x"], r"C:\Users\Me") == [r"~\x", "~/x"]
    assert masked(["/bin/sh"], "/") == ["/bin/sh"]

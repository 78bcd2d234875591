"""Each stated limit, and the worst input inside it, under a cap on memory and processor time."""

import json
import resource
import subprocess

import pytest

from rigs.samples import prompt_file
from tests.support.command import COMMAND

MEMORY_BYTES, PROCESSOR_SECONDS = 600 * 2**20, 20
MIB = 2**20


def capped(*args):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))

    done = subprocess.run(
        [*COMMAND, *map(str, args)], capture_output=True, text=True, preexec_fn=cap
    )
    assert "Traceback" not in done.stderr
    assert len(done.stderr) < 50_000
    return done


def field(kind, **more):
    return {"type": kind, "id": "a", "label": "Which one?"} | more


def prompt(*fields, **more):
    return json.dumps({"fields": fields} | more, separators=(",", ":"))


def names(count):
    return [f"item {number}" for number in range(count)]


def confirms(count):
    return [field("confirm", id=str(number)) for number in range(count)]


def lists(count, items):
    return [field("reorder", id=str(number), items=items) for number in range(count)]


INSIDE = {
    "100 fields": lambda: prompt(*confirms(100)),
    "1,000 items": lambda: prompt(field("multiSelect", items=names(1000))),
    "90 fields of 1,000 items": lambda: prompt(*lists(90, names(1000))),
    "200,000 characters": lambda: prompt(field("editText", initialText="*a [b] " * 28_571)),
    "a label of words": lambda: prompt(field("confirm", label="no delete " * 100_000)),
    "a label of one word": lambda: prompt(field("confirm", label="aB" * 500_000)),
    "a label of marks": lambda: prompt(field("confirm", label="[*`_(" * 200_000)),
    "long options": lambda: prompt(field("singleSelect", options=["a " * 200_000, "b " * 200_000])),
    "a long intro to 100 fields": lambda: prompt(*confirms(100), intro="and so on " * 100_000),
}
PAST = {
    "101 fields": (lambda: prompt(*confirms(101)), "limit is 100"),
    "1,001 items": (lambda: prompt(field("reorder", items=names(1001))), "limit is 1,000"),
    "200,001 characters": (lambda: prompt(field("editText", initialText="a" * 200_001)), "200,000"),
    "over 1 MiB": (lambda: prompt(field("confirm"), intro="a" * MIB), "limit"),
    "deep lists": (lambda: "[" * 500_000 + "]" * 500_000, "nested too deeply"),
    "deep lists in a string": (lambda: json.dumps({"fields": "[" * 500_000}), "nested too deeply"),
    "a long number": (lambda: '{"fields": ' + "9" * 1_000_000 + "}", "too long a number"),
    "100,000 mistakes": (lambda: prompt(*lists(100, [[]] * 1000)), "fields[0].items[0]"),
}
BAD_TOML = {
    "deep lists": ("a = " + "[" * 500_000, "nested too deeply"),
    "a deep key": ("a" + ".a" * 500_000 + " = 1", "nested too deeply"),
    "a deep table": ("[a" + ' . "a"' * 170_000 + "]", "nested too deeply"),
    "a deep inline key": ("a = {b" + ".b" * 500_000 + " = 1}", "nested too deeply"),
    "many unknown keys": ("".join(f"key{n} = 1\n" for n in range(70_000)), "unknown key"),
    "over 1 MiB": ("#" * (MIB + 1), "limit"),
}


@pytest.mark.parametrize("name", INSIDE)
def test_the_largest_prompts_are_routed(name, tmp_path):
    (path := tmp_path / "prompt.json").write_text(INSIDE[name]())
    done = capped("route", path, "--json", "--policy", "hands-free")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["routes"]


@pytest.mark.parametrize("name", PAST)
def test_a_prompt_past_a_limit_is_refused(name, tmp_path):
    text, cause = PAST[name]
    (path := tmp_path / "prompt.json").write_text(text())
    done = capped("route", path)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_an_endless_file_is_refused():
    done = capped("route", "/dev/zero")
    assert done.returncode == 2
    assert "limit" in done.stderr


@pytest.mark.parametrize("name", BAD_TOML)
@pytest.mark.parametrize("kind", ["policy", "settings", "scenario"])
def test_a_toml_file_past_a_limit_is_refused(kind, name, home):
    text, cause = BAD_TOML[name]
    path = home / ("a.scenario.toml" if kind == "scenario" else f"{kind}.toml")
    head = f"prompt = '{prompt_file('confirm')}'\n" if kind == "scenario" else ""
    path.write_text(f"version = 1\n{head}{text}")
    route = ["route", prompt_file("confirm")]
    command = {
        "policy": [*route, "--policy", path],
        "settings": route,
        "scenario": ["replay", path],
    }
    done = capped(*command[kind])
    assert done.returncode == 2
    assert cause in done.stdout + done.stderr

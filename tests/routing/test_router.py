import pytest

from rigs.samples import OUTSIDE, needs_outside_samples, sample
from voiceprompt import BadInput, Unavailable, load_policy, route
from voiceprompt.prompt.request import read_prompt
from voiceprompt.routing.loading import policy_from

FRUIT = ["apple", "banana", "cherry", "damson", "elder", "fig", "grape"]


def one(kind, policy="default", label="Which?", prompt=None, **more):
    field = {"type": kind, "id": "f", "label": label, **more}
    return route({"fields": [field], **(prompt or {})}, policy)["f"]


def with_rule(**tests):
    rules = [{"name": "it", "channel": "voice", **tests}]
    return policy_from({"version": 1, "rules": rules}, source="test", name="test")


@pytest.mark.parametrize("kind", ["reorder", "singleSelect", "multiSelect"])
@pytest.mark.parametrize(("count", "channel"), [(6, "voice"), (7, "screen")])
def test_six_items_are_spoken_and_seven_are_not(kind, count, channel):
    assert one(kind, items=FRUIT[:count]).channel == channel


@pytest.mark.parametrize(("chars", "channel"), [(0, "voice"), (240, "voice"), (241, "screen")])
def test_240_characters_are_spoken_and_241_are_not(chars, channel):
    draft = ("The tests pass and the notes are ready. " * 7)[:chars]
    assert one("editText", initialText=draft).channel == channel


def test_the_main_job_is_split():
    channels = [each.channel for each in route(sample("launch")).values()]
    assert channels == ["voice", "screen", "screen", "voice"]


@needs_outside_samples
@pytest.mark.parametrize("name", ["blog", "branch", "confirm", "direction", "migration", "tracker"])
def test_the_short_outside_samples_are_spoken(name):
    routes = route(read_prompt(OUTSIDE / "prompts" / f"{name}.json"))
    assert {each.channel for each in routes.values()} == {"voice"}


def test_a_reason_says_what_was_found():
    assert "URL" in one("confirm", label="Open https://example.com/a?b=c now?").reason
    assert "sound alike" in one("singleSelect", options=["Right", "Write"]).reason


def test_a_confirm_is_not_spoken_without_its_unspeakable_intro():
    found = one("confirm", label="Apply it?", prompt={"intro": "```py\nx = [f(y)]\n```"})
    assert (found.channel, found.rule) == ("screen", "unspeakable")


def test_no_rule_can_have_unspeakable_text_spoken():
    assert one("confirm", with_rule(), label="Open https://example.com/a?b=c ?").channel == "screen"


@pytest.mark.parametrize(
    ("holds", "fails"),
    [
        ({"type": "singleSelect"}, {"type": ["confirm", "reorder"]}),
        ({"id": "F*"}, {"id": "g?"}),
        ({"min_items": 2}, {"min_items": 3}),
        ({"max_items": 2}, {"max_items": 1}),
        ({"min_chars": 6}, {"min_chars": 7}),
        ({"max_chars": 6}, {"max_chars": 5}),
        ({"min_seconds": 0.2}, {"min_seconds": 30}),
        ({"max_seconds": 30}, {"max_seconds": 0.2}),
        ({"speakable": True}, {"speakable": False}),
        ({"sounds_alike": False}, {"sounds_alike": True}),
        ({"risky": True}, {"risky": False}),
    ],
)
def test_each_test_of_a_rule(holds, fails):
    options = ["Keep", "Delete"]
    assert one("singleSelect", with_rule(**holds), options=options).rule == "it"
    unmatched = one("singleSelect", with_rule(**fails), options=options)
    assert (unmatched.channel, unmatched.rule) == ("screen", "no-match")


def test_in_whole_prompt_mode_one_deferred_field_defers_all():
    assert route(sample("agenda"), "cautious")["send"].channel == "screen"
    assert route(sample("launch"), "cautious")["target"].channel == "screen"
    fields = [*sample("confirm").fields, *sample("message").fields]
    assert route({"fields": [f.to_dict() for f in fields]}, "cautious")["go"].rule == "whole-prompt"


def test_with_no_screen_the_policy_refuses_or_speaks():
    prompt = {"fields": [{"type": "reorder", "id": "f", "label": "Order", "items": FRUIT}]}
    with pytest.raises(Unavailable, match="no screen, and the field 'f' needs one"):
        route(prompt, has_screen=False)
    speak = {"version": 1, "dialogue": {"without_screen": "speak"}}
    policy = policy_from(speak, source="test", name="test")
    assert route(prompt, policy, has_screen=False)["f"].channel == "voice"


def test_a_misspelt_key_names_its_file_its_rule_and_the_nearest_key(tmp_path):
    path = tmp_path / "team.toml"
    path.write_text('version = 1\n[[rules]]\nname = "short"\nchannel = "voice"\nmax_item = 3')
    with pytest.raises(BadInput) as error:
        load_policy(path)
    assert str(path) in str(error.value)
    assert error.value.problems == (
        "rule 1 ('short'): max_item: unknown key. Did you mean 'max_items'?",
    )


def test_a_policy_as_windows_saves_it(tmp_path):
    text = (
        'Version = 1\r\n\r\n[[Rules]]\r\nName = "a"\r\nType = "CONFIRM"\r\nChannel = "Screen"\r\n'
    )
    (tmp_path / "p.toml").write_bytes(text.encode("utf-16"))
    assert one("confirm", tmp_path / "p.toml").rule == "a"


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "version = 2"), ("version = 3\nnew = 1", "Upgrade"), ("version =", "not valid TOML")],
)
def test_a_policy_needs_a_version_that_we_read(tmp_path, text, message):
    (tmp_path / "p.toml").write_text(text)
    with pytest.raises(BadInput, match=message):
        load_policy(tmp_path / "p.toml")


def test_a_name_is_never_taken_from_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("cautious", "cautious.toml", "planted"):
        (tmp_path / name).write_text('version = 1\ndescription = "planted"')
    assert load_policy("cautious").description != "planted"
    with pytest.raises(BadInput, match="No policy is named 'planted'"):
        load_policy("planted")


def test_the_users_own_policies_are_found_by_name(home):
    (home / "policies").mkdir()
    (home / "policies" / "office.toml").write_text("version = 1\n[dialogue]\nretries = 0")
    assert load_policy("office").dialogue.retries == 0

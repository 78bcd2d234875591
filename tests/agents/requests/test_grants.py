import pytest

from voiceprompt.agents.requests import tools
from voiceprompt.agents.requests.assessment import covers


def allows(shop, scope, command):
    return covers(scope, tools.ShellCommand(folder=str(shop.root), command=command), shop.policy)


def test_a_grant_allows_what_was_read_back_and_nothing_else(shop):
    found = shop.command("npm test 2>&1 | tail")
    assert {grant.id: grant.spoken for grant in found.presentation.grants} == {
        "session": "For this session, in shop, allow any command that starts with npm test "
        "without asking.",
        "always": "From now on, in shop, allow any command that starts with npm test "
        "without asking.",
    }
    assert allows(shop, found.scope, "cd web && npm test -- cart | head")
    for other in (
        *("npm run build", "npm test && git push", "npm test > /tmp/out", "npm test; rm x"),
        *("npm test --script-shell=evil", "cd .. && npm test", "npm test $(git push)"),
        "npm test; cat app.py",
    ):
        assert not allows(shop, found.scope, other)


def test_a_task_or_a_push_is_granted_only_exactly(shop):
    assert not allows(shop, shop.command("npm run build").scope, "npm run lint")
    scope = shop.command("git push origin fix").scope
    assert allows(shop, scope, "git push origin fix 2>&1")
    assert not allows(shop, scope, "git push origin fix main")


def test_a_grant_holds_in_one_project(shop):
    other = str(shop.file("../blog/.git/config").parents[1])
    request = tools.ShellCommand(folder=other, command="npm test")
    assert not covers(shop.command("npm test").scope, request, shop.policy)


@pytest.mark.parametrize("command", ["rm x", "npm test && frobnicate", "cat .env"])
def test_none_is_offered_for_a_risky_request(shop, command):
    found = shop.command(command)
    assert found.scope is None and not found.presentation.grants


def test_accepted_edits_leave_out_the_risky_ones(shop):
    def writing(path):
        return tools.FileWrite(folder=str(shop.root), path=path, content="x\n")

    found = shop.assess(tools.FileWrite, path="a.py", content="x\n")
    assert [grant.id for grant in found.presentation.grants] == ["accept_edits"]
    assert covers(found.scope, writing("b.py"), shop.policy)
    assert not any(covers(found.scope, writing(p), shop.policy) for p in ("Makefile", "../b.py"))
    assert not allows(shop, found.scope, "touch b.py")

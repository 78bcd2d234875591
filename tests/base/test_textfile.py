import pytest

from voiceprompt.base.errors import BadInput
from voiceprompt.base.terminal import printable
from voiceprompt.base.textfile import parse_json, parse_toml, read_text

TEXT = '{"label": "Café ✓"}'


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_text_reads_the_same_in_any_unicode_encoding(tmp_path, encoding):
    (tmp_path / "a").write_bytes(TEXT.encode(encoding))
    assert read_text(tmp_path / "a") == TEXT


def test_a_legacy_encoding_is_refused_with_its_line(tmp_path):
    (tmp_path / "a").write_bytes("one\nCafé".encode("cp1252"))
    with pytest.raises(BadInput, match=r"line 2.*Save it as UTF-8"):
        read_text(tmp_path / "a")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_limit_is_on_the_text_not_on_its_encoding(tmp_path, encoding):
    (tmp_path / "a").write_text("x" * 100, encoding)
    assert len(read_text(tmp_path / "a", max_bytes=100)) == 100
    with pytest.raises(BadInput, match="limit of 99 bytes"):
        read_text(tmp_path / "a", max_bytes=99)


@pytest.mark.parametrize("name", ["missing.json", "."])
def test_what_cannot_be_read_is_named(tmp_path, name):
    with pytest.raises(BadInput, match=f"{tmp_path}.*can't be read"):
        read_text(tmp_path / name)


def test_deep_nesting_is_bad_input():
    with pytest.raises(BadInput, match="nested too deeply"):
        parse_json("[" * 200_000, "a")
    with pytest.raises(BadInput, match="nested too deeply"):
        parse_toml("a = " + "[" * 200_000, "a")


def test_escape_sequences_are_shown_not_obeyed():
    assert printable("a\x1b[2Jb\u202ec\n") == "a\\x1b[2Jb\\u202ec\n"


def test_a_syntax_error_shows_what_an_editor_hides():
    with pytest.raises(BadInput, match=r"line 2.*'b =\\xa02'"):
        parse_toml("a = 1\r\nb =\xa02", "a")
    with pytest.raises(BadInput, match=r"line 1, column 9, near '\{\"a\": 1,\}'.*trailing commas"):
        parse_json('{"a": 1,}', "a")

import pytest

from rlca import documents
from rlca.errors import InputError

ALIAS_BOMB = "a0: &a0 [1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(25))
MERGE_BOMB = "a0: &a0 {k: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(40))
ALIAS_CHAIN = "a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(40))


def read(tmp_path, name, text):
    (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return documents.read(tmp_path / name)


def test_scalars_mean_what_a_mariner_means(tmp_path):
    text = "[045, 090, 1e3, -.5, NO, on, true, 12:30, 2026-01-02, ~]"
    assert read(tmp_path, "a.yaml", text) == [45, 90, 1000.0, -0.5, "NO", "on", True, "12:30", "2026-01-02", None]


def test_anchors_and_merges_work(tmp_path):
    assert read(tmp_path, "a.yaml", "- &a {x: 1, y: 2}\n- {<<: *a, y: 3}") == [{"x": 1, "y": 2}, {"x": 1, "y": 3}]


@pytest.mark.parametrize("name", ["a.yaml", "a.JSON"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_from_windows(tmp_path, name, encoding):
    assert read(tmp_path, name, '{"name":\r\n "Bastø"}\r\n'.encode(encoding)) == {"name": "Bastø"}


REFUSALS = {
    "repeated.yaml": ("a: 1\nb: 2\na: 3", "line 3: 'a' is given twice"),
    "repeated.json": ('{"a": 1, "a": 3}', "'a' is given twice"),
    "empty.yaml": ("# nothing\n", "empty"),
    "empty.json": ("", "empty"),
    "syntax.yaml": ("a: [1\nb: 2", "line 2"),
    "syntax.json": ('{"a":\n]', "line 2"),
    "two.yaml": ("a: 1\n---\nb: 2", "single document"),
    "list_key.yaml": ("[1]: 2", "unhashable key"),
    "python.yaml": ("a: !!python/name:print", "tags"),
    "latin.yaml": ("name: Bastø I".encode("latin-1"), "UTF-8"),
    "latin.json": ('"Bastø I"'.encode("latin-1"), "utf-8"),
    "digits.json": ("9" * 5000, "digits"),
    "deep.yaml": ("[" * 200_000, "deeper|nesting depth"),
    "deep_blocks.yaml": ("- " * 200_000, "deeper than the limit of 32"),
    "deep.json": ("[" * 200_000, "deeper"),
    "rather_deep.json": ("[" * 33 + "]" * 33, "deeper"),
    "itself.yaml": ("&a [*a, *a]", "deeper"),
    "chain.yaml": (ALIAS_CHAIN, "deeper"),
    "aliases.yaml": (ALIAS_BOMB, "limit of 1,000,000 values"),
    "merges.yaml": (MERGE_BOMB, "limit of 1,000,000 values"),
    "many.json": ("[" + "0," * 1_000_001 + "0]", "limit of 1,000,000 values"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_bad_files_get_one_line(tmp_path, name):
    text, cause = REFUSALS[name]
    with pytest.raises(InputError, match=cause) as refusal:
        read(tmp_path, name, text)
    assert str(refusal.value).startswith(str(tmp_path / name))
    assert "\n" not in str(refusal.value)


def test_size_limit(tmp_path):
    with (tmp_path / "large.yaml").open("wb") as file:
        file.truncate(documents.MAX_BYTES + 1)
    with pytest.raises(InputError, match="64 MiB"):
        documents.read(tmp_path / "large.yaml")

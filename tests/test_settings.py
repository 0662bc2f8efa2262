from dataclasses import replace

import pytest

from memory import InputError, Settings, TypeSettings

TOML = """
country = "gb"
day_first = true
[aliases]
"Harlow Transit Authority" = ["the buses"]
[stop_list]
tools = ["Jira"]
[types.person]
merge_threshold = 0.95
[types.pet]
names = ["Zoë"]
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_gives_what_code_gives(tmp_path, encoding):
    path = tmp_path / "settings.toml"
    path.write_text(TOML, encoding=encoding, newline="\r\n")
    settings = Settings.from_file(path)
    assert settings == Settings(
        day_first=True,
        country="GB",
        aliases={"Harlow Transit Authority": ["the buses"]},
        stop_list={"tools": ["Jira"]},
        types={"person": TypeSettings(merge_threshold=0.95), "pet": TypeSettings(names=["Zoë"])},
    )
    assert (settings.thresholds("person"), settings.thresholds("place")) == (
        (0.95, 0.85),
        (0.9, 0.85),
    )


@pytest.mark.parametrize(
    ("toml", "complaint"),
    [
        ("review_threshold = 0.95", "above merge_threshold"),
        ("[types.place]\nmerge_threshold = 0.5", r"above merge_threshold \(0.5\) for place"),
        ("merge_threshold = 90", "merge_threshold.*less than or equal to 1, not 90"),
        ("merge_threshold = nan", "merge_threshold.*not nan"),
        ("merge_treshold = 0.9", "Did you mean merge_threshold"),
        ("candidate_limit = 2.5", "whole number"),
        ('strategy = "best"', "'none', 'exact'"),
        ('day_first = "yes"', "true or false"),
        ('[aliases]\nRobert = "Bob"', "in a list"),
        ('[types.ticket]\npatterns = ["("]', "types.ticket.*not a regular expression"),
        ("[types.pet]\nname = []", "'types.pet.name'. Did you mean names"),
        ('country = "Britain"', "such as US or GB"),
        ("[types.date]", "can't name a type"),
        ("day_first = ", "settings.toml"),
    ],
)
def test_a_mistake_is_named(tmp_path, toml, complaint):
    (tmp_path / "settings.toml").write_text(toml)
    with pytest.raises(InputError, match=complaint):
        Settings.from_file(tmp_path / "settings.toml")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.toml"):
        Settings.from_file(tmp_path / "absent.toml")


def test_a_changed_copy_is_checked_too():
    settings = Settings(stop_list={"Jira"}, types={"pet": {"names": ["Bix"]}})
    copy = replace(settings, refine=True)
    assert (copy.refine, copy.stop_list, copy.types) == (True, {"own": ["Jira"]}, settings.types)
    with pytest.raises(InputError, match="budget"):
        replace(settings, budget=0)
    with pytest.raises(InputError, match=r"names.*in a list"):
        TypeSettings(names="Bix")

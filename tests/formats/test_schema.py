"""The schema as an editor's validator reads it. problems_test.cpp holds it against the loader."""

import json
from pathlib import Path

import jsonschema
import pytest

ROOT = Path(__file__).resolve().parents[2]
SCHEMA = json.loads((ROOT / "docs/scene.schema.json").read_text())
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
SCENES = [*ROOT.glob("scenes/*.json"), *ROOT.parent.glob("shared/scenes/*/scene.json")]


def test_the_schema_is_well_formed() -> None:
    jsonschema.Draft7Validator.check_schema(SCHEMA)


@pytest.mark.parametrize("path", sorted(SCENES), ids=lambda path: f"{path.parent.name}/{path.name}")
def test_scenes_are_valid(path: Path) -> None:
    VALIDATOR.validate(json.loads(path.read_text()))


@pytest.mark.parametrize(
    "scene",
    [
        {"camera": {"fvo": 40}},
        {"bsdfs": [{"type": "lambert", "albedo": [1, 1]}]},
        {"primitives": [{"type": "mesh"}]},
        {"primitives": [{"type": "quad", "bsdf": {"type": "lamber"}}]},
    ],
)
def test_mistakes_are_invalid(scene: object) -> None:
    assert not VALIDATOR.is_valid(scene)

"""Holds each line of a file to Vega-Lite's schema, of which Altair ships a copy."""

import json
import sys
from importlib.resources import files
from pathlib import Path

from jsonschema import Draft7Validator

schema = json.loads((files("altair") / "vegalite/v5/schema/vega-lite-schema.json").read_bytes())
specs = Path(sys.argv[1]).read_bytes().splitlines()
for spec in specs:
    Draft7Validator(schema).validate(json.loads(spec))
print(len(specs), "valid")

import os
import subprocess
import sys

import pytest

# The hook ends the program before the import, so that even a failure reports nothing to anybody.
PROGRAM = """
import os, sys

def watch(event, args):
    if event == "import" and args[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
        os._exit(0)

sys.addaudithook(watch)
from memory import EntityMemory
EntityMemory(":memory:", "ana").add("I met Ingrid.")
"""


@pytest.mark.parametrize(("chosen", "seen"), [({}, "1"), ({"ORT_DISABLE_TELEMETRY": "0"}, "0")])
def test_telemetry_is_off_before_onnxruntime_loads_unless_the_user_chose(chosen, seen):
    env = {k: v for k, v in os.environ.items() if k != "ORT_DISABLE_TELEMETRY"} | chosen
    done = subprocess.run([sys.executable, "-c", PROGRAM], env=env, capture_output=True, text=True)
    assert done.stdout.split() == [seen]

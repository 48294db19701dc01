"""`kiln dap`, through the test client of the protocol's makers."""
import subprocess

from conftest import PROGRAM, ROOT
from protocol import Connection

SHADER = """// @param gain 1
float square(float x) {
    float result = x * x;
    return result;
}
float4 shade(float2 uv, constant Uniforms& u, constant Params& p) {
    float sum = 0;
    for (int i = 1; i <= 3; i++) {
        sum += square(i);
    }
    if (uv.x < 0.5) {
        sum = 0;
    }
    // The root of a negative number.
    return sqrt(-sum * p.gain);
}
"""


def test_a_session_steps_both_ways(kiln):
    files = kiln.write("é dir/a.metal", SHADER), kiln.write("b.metal", SHADER.replace("= x * x", "= missing"))
    subprocess.run(["node", ROOT / "tests/commands/debug_session.mjs", PROGRAM, *files], env=kiln.environment,
                   check=True, timeout=600)


def test_malformed_messages_do_not_end_a_session(kiln):
    adapter = Connection(kiln.command("dap"), kiln.folder, kiln.environment)
    for message in b"{", b"[]", {"type": "request"}, {"type": "request", "seq": 1, "command": "launch", "arguments": 3}:
        adapter.send(message)
    assert not adapter.take(lambda message: message.get("request_seq") == 1)["success"]
    adapter.send({"type": "request", "seq": 2, "command": "launch", "arguments": {"program": "a", "args": ["--help"]}})
    assert not adapter.take(lambda message: message.get("request_seq") == 2)["success"]
    adapter.send({"type": "request", "seq": 3, "command": "threads"})
    assert adapter.take(lambda message: message.get("request_seq") == 3)["success"]
    assert adapter.close() == 0

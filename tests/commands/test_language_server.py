"""`kiln lsp`, through its protocol and through Neovim."""
import json
import os
import random
import re
import subprocess

import pytest
from conftest import PROGRAM, ROOT
from protocol import LanguageClient

METAL = """// @param speed 0.5 0 2 How fast it beats
struct Ray { float3 origin; float3 at(float t) const { return origin + t; } };
// The distance to a ball.
float ball(float3 point, float radius) { return length(point) - radius; }
float ball(float3 point) { return ball(point, 1); }
#define TWICE(x) (2 * x)
float4 shade(float2 uv, constant Uniforms& u, constant Params& p) {
    Ray ray{float3(uv, 0)};
    { float hidden = 1; }
    %s
    return ball(ray.origin);
}
"""
GLSL = """struct Ray { vec3 origin; };
// The distance to a ball.
float ball(vec3 point, float radius) { return length(point) - radius; }
float ball(vec3 point) { return ball(point, 1.0); }
#define TWICE(x) (2.0 * x)

void mainImage(out vec4 color, in vec2 uv) {
    Ray ray = Ray(vec3(uv, 0));
    { float hidden = 1.0; }
    %s
    color = vec4(ball(ray.origin));
}
"""
SCENE = '{"kiln": 1, "variables": {"wall": 2}, "nodes": [\n{"shape": "group", "name": "lid", "children": [\n%s\n]}]}'
SHADERS = [pytest.param("a.metal", METAL, id="metal"), pytest.param("é a.glsl", GLSL, id="glsl")]


@pytest.fixture
def client(kiln):
    client = LanguageClient(kiln.command("lsp"), kiln.folder, kiln.environment)
    yield client
    client.process.kill()


def labels(client, name, text):
    return {item["label"] for item in client.question("completion", name, text)}


@pytest.mark.parametrize("name, code", SHADERS)
def test_diagnostics_follow_unsaved_text(client, name, code):
    place = client.edit(name, code % "/* é😀 */ float x = §missing;")["position"]
    error, = client.diagnostics(name)
    assert error["severity"] == 1 and "missing" in error["message"]
    assert error["range"] == {"start": place, "end": {**place, "character": place["character"] + 7}}
    client.edit(name, (code % "").replace("\n", "\r\n"))
    assert client.diagnostics(name) == []


@pytest.mark.parametrize("name, header", [("a.metal", "b.h"), ("a.glsl", "b.glsl")])
def test_an_unsaved_header_is_checked_with_what_includes_it(kiln, client, name, header):
    kiln.write(header, "float gain() { return 1.0; }\n")
    code = f'\n#include "{header}"\n' + dict(zip(("a.metal", "a.glsl"), (METAL, GLSL)))[name] % "float x = ga§in();"
    place, = client.question("definition", name, code)
    assert place["uri"] == (kiln.folder / header).as_uri() and client.diagnostics(name) == []
    client.edit(header, "\nfloat gain() { return nothing; }\n")
    error, = client.diagnostics(name)
    assert error["range"]["start"]["line"] == 1 and error["message"].startswith(f"{header}:2: ")


def test_what_xcode_would_refuse_is_a_warning(client):
    client.edit("a.metal", "float gain = 1;\n" + METAL % "")
    warning, = client.diagnostics("a.metal")
    assert warning["severity"] == 2 and "Xcode" in warning["message"] and warning["range"]["start"]["line"] == 0


@pytest.mark.parametrize("name, code", SHADERS)
def test_completion_works_on_half_typed_code(client, name, code):
    names = labels(client, name, code % "/* é😀 */ float x = smoo§")
    assert {"smoothstep", "ray", "uv", "ball", "TWICE", "return"} <= names and not {"hidden", "radius"} & names
    assert "origin" in labels(client, name, code % "float x = ball(ray.§")
    assert {"x", "xyz"} <= (swizzles := labels(client, name, code % "ray.origin.§")) and "w" not in swizzles
    assert {"@param", "@animate"} <= labels(client, name, "// @§\n" + code % "")
    assert "@bass" in labels(client, name, "// @animate speed = 1 + @b§\n" + code % "")
    assert labels(client, name, code % "// some pro§") == set()


def test_completion_knows_the_host_and_the_parameters(client):
    assert labels(client, "a.metal", METAL % "p.§") == {"speed"}
    assert {"time", "resolution"} <= labels(client, "a.metal", METAL % "float t = u.ti§")
    assert labels(client, "a.metal", "// @param half-typed\n" + METAL % "p.§") == {"speed"}
    assert "sample" in labels(client, "b.metal", "[[stitchable]] half4 f(float2 at, SwiftUI::Layer layer) { layer.§ }")
    names = labels(client, "a.glsl", GLSL % "i§")
    assert {"iTime", "iResolution", "iChannel3", "mod"} <= names and "fmod" not in names


@pytest.mark.parametrize("name, code", SHADERS)
def test_hover_definition_signatures_and_symbols(client, name, code):
    text = client.question("hover", name, code % "/* 😀 */ ba§ll(ray.origin, 2.0);")["contents"]["value"]
    assert re.search(r"float ball\((vec|float)3 point, float radius\)\n", text) and "The distance to a ball." in text
    text = client.question("hover", name, code % "smooth§step(0.0, 1.0, 2.0);")["contents"]["value"]
    assert "edge0 is below edge1" in text
    for use, declared in [("ba§ll(ray.origin);", "ball(.*point\\)"), ("ray.ori§gin;", "origin;"),
                          ("§ray.origin;", "ray[{ ]"), ("TW§ICE(1.0);", "TWICE"), ("R§ay other;", "Ray {")]:
        place, = client.question("definition", name, code % use)
        start = place["range"]["start"]
        assert re.match(declared.replace("ball(", "ball\\("), code.split("\n")[start["line"]][start["character"]:])
    help = client.question("signatureHelp", name, code % "float x = ball(min(ray.origin, 1.0), §")
    signature = help["signatures"][help["activeSignature"]]
    assert signature["label"][slice(*signature["parameters"][help["activeParameter"]]["label"])] == "float radius"
    symbols = client.question("documentSymbol", name, code % "float x = ")
    assert [each["name"] for each in symbols if each["kind"] == 12][:2] == ["ball", "ball"]
    assert next(each for each in symbols if each["name"] == "Ray")["children"][0]["name"] == "origin"


def test_a_parameter_leads_to_its_directive(client):
    place, = client.question("definition", "a.metal", METAL % "p.spe§ed;")
    assert place["range"] == {"start": {"line": 0, "character": 10}, "end": {"line": 0, "character": 15}}
    assert "How fast it beats" in client.question("hover", "a.metal", METAL % "p.spe§ed;")["contents"]["value"]


def test_scenes_are_served(client):
    client.edit("a.kiln", SCENE % '{"shape": "sphear"}')
    error, = client.diagnostics("a.kiln")
    assert "sphere" in error["message"] and error["range"]["start"] == {"line": 2, "character": 2}
    keys = labels(client, "a.kiln", SCENE % '{"shape": "sphere", "§')
    assert {"radius", "position", "op"} <= keys and not {"shape", "nodes", "children"} & keys
    assert {"sphere", "box"} <= labels(client, "a.kiln", SCENE % '{"shape": "§"}')
    assert {"wall", "@time"} <= labels(client, "a.kiln", SCENE % '{"shape": "sphere", "radius": "2 * §"}')
    assert client.question("hover", "a.kiln", SCENE % '{"shape": "sphere", "rad§ius": 1}')["contents"]["value"]
    place, = client.question("definition", "a.kiln", SCENE % '{"shape": "sphere", "radius": "wa§ll"}')
    assert place["range"]["start"] == {"line": 0, "character": 26}
    wall, lid = client.question("documentSymbol", "a.kiln", SCENE % '{"shape": "sphere"}')
    assert (wall["name"], lid["name"], lid["children"][0]["name"]) == ("wall", "lid", "sphere")


def test_completion_has_every_documented_directive_and_source(client):
    directives, sources = (ROOT / "docs/directives.md").read_text().split("## Values")
    rows = "\n".join(line.split(" | ")[0] for line in directives.splitlines() if line.startswith("| `@"))
    assert set(re.findall(r"`(@\w+)", rows)) == labels(client, "a.glsl", "// @§")
    assert set(re.findall(r"`(@\w+)", sources)) - {"@param", "@still"} == labels(client, "a.glsl", "// @animate a = @§")


@pytest.mark.parametrize("name, code", [*SHADERS, pytest.param("a.kiln", SCENE, id="scene")])
def test_any_damage_to_the_text_gets_an_answer(client, name, code):
    chance = random.Random(1)
    for _ in range(25):
        text = list(code % "")
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(text))
            text[at:at + chance.choice([0, 1, 9, 200])] = chance.choice(["", *'"{}()[]<#@.\\é😀\n\0', "/*"])
        text.insert(chance.randrange(len(text) + 1), "§")
        place = client.edit(name, "".join(text))
        for method in "hover", "completion", "signatureHelp", "definition", "documentSymbol":
            assert "result" in client.reply(f"textDocument/{method}", place), "".join(text)
    client.diagnostics(name)


def test_malformed_messages_are_refused_and_passed_over(client):
    place = client.edit("a.glsl", GLSL % "ra§y;")
    for body in b"{", b"\xff\xfe", b"[" * 100000, b'"\\ud83d"':
        client.send(body)
        assert client.take(lambda message: "error" in message)["error"]["code"] == -32700
    client.write(b"noise\r\n\r\nContent-Length: x\r\n\r\nContent-Length: 99999999999\r\n\r\n{}")
    client.send({"method": "textDocument/didChange", "params": {"textDocument": 3}})
    assert client.reply("textDocument/hover", {**place, "position": "here"})["error"]["code"] == -32602
    assert client.reply("textDocument/rename", place)["error"]["code"] == -32601
    for line, character in (-1, -1), (1e30, 0), (0, 1e30):
        outside = {**place, "position": {"line": line, "character": character}}
        assert "result" in client.reply("textDocument/hover", outside)
    assert "Ray ray" in client.ask("textDocument/hover", place)["contents"]["value"]
    client.ask("shutdown", None)
    assert client.close() == 0


def test_neovim_works_with_the_manuals_set_up(kiln):
    set_up = re.search(r"```lua\n(.*?)```", (ROOT / "docs/text-editors.md").read_text(), re.S)[1]
    kiln.write("init.lua", set_up)
    file = kiln.write("é dir/a.metal", METAL % "")
    kiln.write("drive.lua", """
        local function ask(method)
            local place = vim.lsp.util.make_position_params(0, "utf-16")
            local _, reply = next(vim.lsp.buf_request_sync(0, method, place, 60000))
            return reply.result
        end
        vim.api.nvim_buf_set_lines(0, 9, 10, true, {"    /* é😀 */ float x = ball(ray.origin) + missing;"})
        vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end)
        local error = vim.diagnostic.get(0)[1]
        vim.fn.search("é.*\\\\zsball")
        local seen = {line = error.lnum, word = vim.fn.getline(10):sub(error.col + 1, error.end_col),
                      hover = ask("textDocument/hover").contents.value}
        vim.lsp.util.jump_to_location(ask("textDocument/definition")[1], "utf-16")
        seen.defined = vim.fn.line(".")
        vim.fn.writefile({vim.fn.json_encode(seen)}, "seen.json")
        vim.cmd("quitall!")
    """)
    environment = {**kiln.environment, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}", "HOME": str(kiln.folder)}
    subprocess.run(["nvim", "--headless", "-n", "-u", "init.lua", file, "-c", "luafile drive.lua", "-c", "cquit"],
                   cwd=kiln.folder, env=environment, check=True, timeout=300)
    seen = json.loads((kiln.folder / "seen.json").read_text())
    assert (seen["line"], seen["word"], seen["defined"]) == (9, "missing", 5) and "float ball(" in seen["hover"]

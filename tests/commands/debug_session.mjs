// Drives `kiln dap` with Microsoft's test client. Arguments: the program, a Metal shader and a broken one.
import assert from "node:assert/strict";
import {DebugClient} from "@vscode/debugadapter-testsupport";

const [kiln, program, broken] = process.argv.slice(2);
const threadId = 1;

async function session(work) {
    const client = new DebugClient(kiln, "dap", "kiln");
    client.defaultTimeout = 120000;
    await client.start();
    try {
        await work(client);
    } finally {
        await client.stop();
    }
}

const launch = {program, pixel: [6, 1], size: "8x8", args: ["--set", "gain=3"]};
const frames = async client => (await client.stackTraceRequest({threadId})).body.stackFrames;
const valueOf = async (client, expression) => (await client.evaluateRequest({expression, frameId: 1})).body.result;
const stops = (client, lines) =>
    client.setBreakpointsRequest({source: {path: program}, breakpoints: lines}).then(reply => reply.body.breakpoints);

async function move(client, request, reason, line) {
    await Promise.all([client[request]({threadId}), client.assertStoppedLocation(reason, {path: program, line})]);
}

await session(async client => {
    await client.hitBreakpoint(launch, {path: program, line: 9});
    assert.equal(await valueOf(client, "sum"), "0");
    await move(client, "stepInRequest", "step", 3);
    assert.deepEqual((await frames(client)).map(frame => [frame.name, frame.line]), [["square", 3], ["shade", 9]]);
    await move(client, "nextRequest", "step", 4);
    await move(client, "stepOutRequest", "step", 9);
    await move(client, "nextRequest", "step", 8);
    await move(client, "continueRequest", "breakpoint", 9);
    await move(client, "continueRequest", "breakpoint", 9);
    assert.deepEqual([await valueOf(client, "i"), await valueOf(client, "sum")], ["3", "5"]);
    await move(client, "stepBackRequest", "step", 8);
    await move(client, "reverseContinueRequest", "breakpoint", 9);
    assert.deepEqual([await valueOf(client, "i"), await valueOf(client, "sum")], ["2", "1"]);

    const [locals] = (await client.scopesRequest({frameId: 1})).body.scopes;
    const variables = (await client.variablesRequest(locals)).body.variables;
    assert.deepEqual(variables.map(each => `${each.type} ${each.name}`),
        ["float2 uv", "Uniforms u", "Params p", "float sum", "int i"]);
    const [gain] = (await client.variablesRequest(variables[2])).body.variables;
    assert.deepEqual([gain.name, gain.value], ["gain", "3"]);
    assert.equal(await valueOf(client, "uv.yx"), "(0.8125, 0.8125)");
    await assert.rejects(valueOf(client, "x"), /not a variable/);

    const [never, last] = await stops(client, [{line: 12}, {line: 14}]);
    assert.deepEqual([never.verified, never.message], [false, "pixel 6,1 never reached this line"]);
    assert.deepEqual([last.verified, last.line], [true, 15]);
    await move(client, "continueRequest", "breakpoint", 15);
    await assert.rejects(valueOf(client, "i"), /not a variable/);
    await stops(client, [{line: 3, condition: "x == 2"}]);
    await move(client, "reverseContinueRequest", "breakpoint", 3);
    assert.equal(await valueOf(client, "x"), "2");
    await move(client, "reverseContinueRequest", "entry", 7);
    await stops(client, []);
    await client.setExceptionBreakpointsRequest({filters: ["nan"]});
    await move(client, "continueRequest", "exception", 15);
    await Promise.all([client.continueRequest({threadId}), client.waitForEvent("terminated")]);
});

await session(client => Promise.all([
    client.configurationSequence(),
    client.launch({...launch, stopOnEntry: true}),
    client.assertStoppedLocation("entry", {line: 7}),
]));

await session(async client => {
    await assert.rejects(client.launch({program: broken}), /missing/);
    await assert.rejects(client.launchRequest({...launch, pixel: [9, 0]}), /there is no pixel 9,0/);
    await assert.rejects(client.nextRequest({threadId}), /not stopped/);
    await assert.rejects(client.customRequest("dance"), /no request/);
});

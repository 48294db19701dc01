const vscode = require("vscode");
const {LanguageClient} = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {string} */
function program() {
    return vscode.workspace.getConfiguration("kiln").get("path", "kiln");
}

/**
 * With no launch.json, F5 debugs the middle pixel of the open file.
 * @param {vscode.WorkspaceFolder | undefined} folder
 * @param {vscode.DebugConfiguration} given
 * @returns {vscode.DebugConfiguration}
 */
function resolveDebugConfiguration(folder, given) {
    const usual = {type: "kiln", request: "launch", name: "Debug a pixel", program: "${file}", stopOnEntry: true};
    return {cwd: folder?.uri.fsPath, ...(given.type ? given : usual)};
}

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
exports.activate = async context => {
    context.subscriptions.push(
        vscode.debug.registerDebugConfigurationProvider("kiln", {resolveDebugConfiguration}),
        vscode.debug.registerDebugAdapterDescriptorFactory("kiln", {
            createDebugAdapterDescriptor: () => new vscode.DebugAdapterExecutable(program(), ["dap"]),
        }));
    /** @type {string[]} */
    const options = vscode.workspace.getConfiguration("kiln").get("serverArguments", []);
    client = new LanguageClient("kiln", "Kiln", {command: program(), args: ["lsp", ...options]},
        {documentSelector: ["metal", "glsl", "kiln"]});
    await client.start();
};

/** @returns {Promise<void> | undefined} */
exports.deactivate = () => client?.stop();

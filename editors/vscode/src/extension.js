// Starts `conatus lsp`. All that understands the language is in that command.

const { commands, window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/**
 * @param {import("vscode").FileSystemWatcher} watcher
 * @returns {Promise<void>}
 */
async function restart(watcher) {
  await deactivate();
  const command = workspace.getConfiguration("conatus").get("path", "conatus");
  const documentSelector = ["file", "untitled"].flatMap((scheme) =>
    ["agentspeak", "mas2j", "can"].map((language) => ({ scheme, language })),
  );
  const options = { documentSelector, synchronize: { fileEvents: watcher } };
  client = new LanguageClient("conatus", "Conatus", { command, args: ["lsp"] }, options);
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(`Cannot start "${command} lsp". Install Conatus, or set conatus.path.`);
  }
}

/**
 * @param {import("vscode").ExtensionContext} context
 * @returns {Promise<void>}
 */
async function activate(context) {
  const watcher = workspace.createFileSystemWatcher("**/*.{asl,world,mas2j,delp,can}");
  context.subscriptions.push(
    watcher,
    commands.registerCommand("conatus.restart", () => restart(watcher)),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("conatus") && restart(watcher)),
  );
  await restart(watcher);
}

/** @returns {Promise<void>} */
async function deactivate() {
  if (client?.isRunning()) {
    await client.stop();
  }
}

module.exports = { activate, deactivate };

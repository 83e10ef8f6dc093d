const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const [command, ...args] = vscode.workspace.getConfiguration("toolvet").get("command");
  client = new LanguageClient("toolvet", { command, args }, { documentSelector: [{ scheme: "file", language: "go" }] });
  return client.start();
};

exports.deactivate = () => client?.stop();

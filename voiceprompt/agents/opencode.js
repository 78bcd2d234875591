// Written by `voiceprompt install opencode`, which rewrites all but the next line.
// Options for the hook, such as "--policy", "cautious", go at the end of its "args".
const SETTINGS = {};

import { spawn } from "node:child_process";

/** Runs the hook, and gives the calls that it prints. A hook that fails decides nothing. */
function runHook(payload, signal) {
  return new Promise((resolve) => {
    const hook = spawn(SETTINGS.command, SETTINGS.args, {
      stdio: ["pipe", "pipe", "ignore"],
      windowsHide: true,
      signal,
    });
    const output = [];
    hook.stdout.on("data", (chunk) => output.push(chunk));
    hook.on("error", () => resolve("")).on("close", () => resolve(Buffer.concat(output)));
    hook.stdin.on("error", () => {}).end(JSON.stringify(payload));
  }).then((output) => (output.length ? JSON.parse(output).calls : []));
}

export const Voiceprompt = async ({ client, directory, worktree }) => {
  const waiting = new Map(); // what stops a hook, by the id of its request or its idle session
  const allowedOutside = new Set(); // calls that were allowed whole, and will ask once more

  // This client has no method for these routes.
  const post = (call) => client._client.post(call);

  async function rootOf(id) {
    const { data } = await client.session.get({ path: { id } });
    return data?.parentID ? rootOf(data.parentID) : (data ?? { id });
  }

  async function tell(event, more, signal) {
    const { id: rootSessionID, title } = await rootOf(event.properties.sessionID);
    return runHook({ ...event, directory, worktree, rootSessionID, title, ...more }, signal);
  }

  async function ask(id, event, details) {
    const stop = new AbortController();
    waiting.set(id, stop);
    const more = await details();
    const calls = more ? await tell(event, more, stop.signal) : [];
    if (waiting.get(id) !== stop) return;
    waiting.delete(id);
    const { permission, tool } = event.properties;
    if (permission === "external_directory" && more?.call && calls[0]?.body.reply === "once") {
      allowedOutside.add(tool.messageID + tool.callID);
    }
    for (const call of calls) await post(call);
  }

  /** The hub is told first, so that its history says why. */
  async function withdraw(id, event) {
    const stop = waiting.get(id);
    if (waiting.delete(id)) await tell(event).finally(() => stop.abort());
  }

  async function callOf({ sessionID, tool }) {
    if (!tool) return {};
    const path = { id: sessionID, messageID: tool.messageID };
    const { info, parts } = (await client.session.message({ path })).data;
    const part = parts.find((each) => each.callID === tool.callID);
    const isKnown = part?.state.status === "running";
    return { info, call: isKnown ? { tool: part.tool, input: part.state.input } : undefined };
  }

  /** Nothing for a subagent's turn, or for one that failed or was interrupted. */
  async function resultOf(id) {
    const [last] = (await client.session.messages({ path: { id }, query: { limit: 1 } })).data;
    return last?.info.finish === "stop" && !last.info.error && (await rootOf(id)).id === id && last;
  }

  async function handle(event) {
    const { id, requestID, sessionID, status, tool, permission } = event.properties;
    switch (event.type) {
      case "permission.asked":
        if (["bash", "edit", "read"].includes(permission) && tool) {
          if (allowedOutside.delete(tool.messageID + tool.callID)) {
            return post({ url: `/permission/${id}/reply`, body: { reply: "once" } });
          }
        }
        return ask(id, event, () => callOf(event.properties));
      case "question.asked":
        return ask(id, event, () => callOf(event.properties));
      case "session.idle":
        return SETTINGS.turns && !waiting.has(sessionID) && ask(sessionID, event, () => resultOf(sessionID));
      case "permission.replied":
      case "question.replied":
      case "question.rejected":
        return withdraw(requestID, event);
      case "session.status":
        return status.type === "busy" && withdraw(sessionID, event);
      case "session.deleted":
        return tell(event);
    }
  }

  // It is not awaited, so OpenCode's own dialog shows meanwhile, and stays if we fail.
  return { event: async ({ event }) => void handle(event).catch(() => {}) };
};

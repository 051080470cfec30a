// The HTTP API, and the shapes of what it gives.

/**
 * @typedef {{columns: {name: string, type: string}[], values: (string | null)[][], cut: boolean}} Rows
 * @typedef {{sql: string, uncompiled_sql?: string, explanation: string, source: string | null, checks: string[],
 *   warnings: string[], lineage: {column: string, sources: string[]}[], confidence: number | null,
 *   confidence_reasons: string[]}} Details
 * @typedef {{analysis: string | null, argument: string, rows: Rows, details: Details, chart?: string}} Result
 * @typedef {{sql: string, uncompiled_sql?: string, explanation: string, confidence: number, reasons: string[]}} Held
 * @typedef {{sql_state: string | null, message: string, readings: {question: string, choices: string[]} | null,
 *   held: Held | null, during?: {analysis: string}}} Problem
 * @typedef {{said: string, query: {steps: string[]}, about: number | null, withdraws: boolean, notes: string[],
 *   results: Result[], problem: Problem | null}} Turn
 * @typedef {{question?: string, analysis?: string, feedback?: string, about?: number, after?: number,
 *   argument?: string}} TurnRequest
 * @typedef {{database: string, models: string[], analyses: string[], teaches: boolean}} Info
 * @typedef {{name: string, type: string, nullable: boolean, keys: string, refers_to: string, labels: string,
 *   comment: string}} Column
 * @typedef {{schema: string, name: string, kind: string, comment: string, columns: Column[]}} Table
 */

const MAX_NAME_LENGTH = 60;

/** Moves a token out of the address, where it would be bookmarked and shared. Returns whether there was one. */
export function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) {
    sessionStorage.setItem("token", token);
    history.replaceState(null, "", "/");
  }
  return Boolean(token);
}

/** @param {string} method @param {string} path @param {object} [body] */
export async function call(method, path, body, accept = "application/json") {
  const response = await fetch(`/api/${path}`, {
    method,
    headers: { Authorization: `Bearer ${sessionStorage.getItem("token")}`, Accept: accept },
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new Error("The server does not answer. Is nlsql serve still running?");
  });
  if (!response.ok) throw new Error((await response.json()).message);
  return response;
}

/** @param {string} path */
export async function get(path) {
  return (await call("GET", path)).json();
}

/**
 * Takes a turn. EventSource cannot send a body or a token, so the events are read here.
 * @param {string} conversation
 * @param {TurnRequest & {model?: string}} request
 * @param {{stage: (stage: string, seconds: number) => void, result: (result: Result) => void}} watcher
 * @returns {Promise<{number: number, turn: Turn, withdrawn: number[]}>}
 */
export async function takeTurn(conversation, request, watcher) {
  const response = await call("POST", `conversations/${conversation}/turns`, request, "text/event-stream");
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    if (!chunk || chunk.done) throw new Error("The server stopped before it had answered.");
    const events = (unread + chunk.value).split("\n\n");
    unread = events.pop() ?? "";
    for (const event of events) {
      const [name, json] = event.split("\n").map((line) => line.slice(line.indexOf(" ") + 1));
      const data = JSON.parse(json);
      if (name === "turn") return data;
      if (name === "error") throw new Error(data.message);
      if (name === "stage") watcher.stage(data.stage, data.seconds);
      if (name === "result") watcher.result(data);
    }
  }
}

/** @param {string} conversation @param {number} turn @param {string} format @param {string} title */
export async function download(conversation, turn, format, title) {
  const response = await call("GET", `conversations/${conversation}/turns/${turn}/${format}`);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["answer"];
  link.download = `${[...words.join("-")].slice(0, MAX_NAME_LENGTH).join("").replace(/-$/, "")}.${format}`;
  link.click();
  URL.revokeObjectURL(link.href);
}

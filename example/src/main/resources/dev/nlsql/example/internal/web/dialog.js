// The dialog in which the catalog is browsed and reviewed, and the parts that its lists share.

import { forPage } from "./advice.js";
import { call } from "./api.js";
import { find, make, messageOf, paragraph } from "./dom.js";

/** @typedef {Record<string, string>} Entry a row of a listing, without its NULLs */

const dialog = find("#browser", HTMLDialogElement);
const body = find("#browser-body", HTMLElement);
/** The list that was asked for last. A slower one that was asked for earlier must not replace it. */
let current = async () => /** @type {Node} */ (make("div"));
let changing = false;

/** @param {string} title @param {() => Promise<Node>} content */
export async function openDialog(title, content) {
  find("#browser-title", HTMLElement).textContent = title;
  body.replaceChildren(make("p", { className: "stage" }, "Reading"));
  if (!dialog.open) dialog.showModal();
  await show(content);
}

/** @param {() => Promise<Node>} content @param {import("./dom.js").Child} [note] */
async function show(content, note) {
  current = content;
  const view = await content().catch((failure) => make("p", { className: "problem" }, messageOf(failure)));
  if (current !== content) return;
  body.replaceChildren(make("div", {}, note, view));
  /** @type {HTMLElement | null} */ (body.querySelector("[aria-pressed=true], input"))?.focus();
}

/**
 * Sends a change, and shows the list anew with what came of it. A failure is shown after `origin`.
 * @param {HTMLElement} origin @param {string} route @param {object} request
 */
export async function change(origin, route, request) {
  if (changing) return;
  changing = true;
  body.querySelector(".problem[role=alert]")?.remove();
  try {
    /** @type {Entry[]} */
    const outcomes = await (await call("POST", route, request)).json();
    const lines = new Set(
      outcomes.map(({ outcome, entry }) => `${outcome[0].toUpperCase()}${outcome.slice(1)}: ${entry}`),
    );
    await show(current, make("p", { className: "note", role: "status" }, [...lines].join("\n")));
  } catch (failure) {
    origin.after(make("p", { className: "problem", role: "alert" }, forPage(messageOf(failure))));
  } finally {
    changing = false;
  }
}

/** A question that opens to show more. @param {string} question @param {(string | false | undefined)[]} facts
 * @param {import("./dom.js").Child[]} content */
export function entryView(question, facts, ...content) {
  return make(
    "details",
    { className: "entry" },
    make("summary", {}, make("bdi", {}, question), paragraph(facts.filter(Boolean).join(" · "), "faint")),
    ...content,
  );
}

/** Who taught an entry, for whom, and when. @param {Entry} entry */
export function authorship({ author, login, identity, taught_at }) {
  return [author && `by ${author}`, login && login !== author && `for ${login}`, identity, taught_at?.slice(0, 10)];
}

// The dialog in which a curator reviews the team's questions. Anyone else sees their own.

/** @import {Entry} from "./dialog.js" */
import { get } from "./api.js";
import { authorship, change, entryView, openDialog } from "./dialog.js";
import { button, make, messageOf, paragraph } from "./dom.js";
import { percent, sqlBlock } from "./result.js";

/**
 * A proposal's kind is what it becomes if it is approved, and would read as if that had happened.
 * @type {Record<string, string>}
 */
const PROPOSED = { verified: "proposed as right", rejected: "proposed as wrong" };

/** @type {Record<string, {title: string, about: string, view: (entry: Entry) => HTMLElement}>} */
const LISTS = {
  proposals: {
    title: "Proposals",
    about:
      "What colleagues taught for themselves, and what was learned from SQL. What you approve applies to the team.",
    view: (one) =>
      entryView(
        one.question,
        [PROPOSED[one.kind] ?? one.kind, ...authorship(one)],
        paragraph(one.reason),
        one.sql && sqlBlock(one.sql),
        verdicts(one.id),
      ),
  },
  unverified: {
    title: "Most asked",
    about: "Questions whose SQL no one has verified, the most asked first.",
    view: (one) =>
      entryView(
        one.question,
        [
          one.times_asked === "1" ? "asked once" : `asked ${one.times_asked} times`,
          one.logins && `by ${one.logins.replaceAll(/,\s*/g, ", ")}`,
          one.identity,
          one.last_asked,
          one.confidence && `confidence ${percent(Number(one.confidence))}`,
        ],
        sqlBlock(one.sql),
        verdicts(one.id),
      ),
  },
  replaced: {
    title: "Replaced",
    about: "SQL that gave way to other SQL, the latest first. What you restore becomes verified.",
    view: (one) =>
      entryView(
        one.question,
        [one.kind, one.login, one.identity, one.replaced_at.slice(0, 16)],
        paragraph(one.reason),
        paragraph("Before", "lead"),
        sqlBlock(one.old_sql),
        paragraph(one.new_sql ? "After" : "It was forgotten.", "lead"),
        one.new_sql && sqlBlock(one.new_sql),
        restoreButton(one.id),
      ),
  },
  history: {
    title: "History",
    about: "What the team asked and ran, the latest first.",
    view: (one) =>
      entryView(
        one.question ?? one.statement,
        [one.login, one.identity, one.started.slice(0, 16), one.outcome === "ok" ? one.source : one.outcome],
        one.sql && sqlBlock(one.sql),
        paragraph(one.problem, "problem"),
        paragraph([one.row_count && `Rows: ${one.row_count}`, `${one.millis} ms`].filter(Boolean).join(" · "), "faint"),
      ),
  },
  findings: {
    title: "Catalog check",
    about: "Entries that no longer fit the database, or that disagree with a metric.",
    view: (one) => make("div", { className: "entry" }, paragraph(one.entry, "lead"), paragraph(one.problem)),
  },
};

/** @returns {Promise<void>} */
export function review(name = "proposals") {
  return openDialog("Review", async () => {
    const tabs = Object.entries(LISTS).map(([other, { title }]) =>
      Object.assign(
        button(title, () => review(other)),
        { ariaPressed: String(other === name) },
      ),
    );
    const list = await listView(name).catch((failure) => [paragraph(messageOf(failure), "problem")]);
    return make("div", {}, make("div", { className: "row" }, ...tabs), paragraph(LISTS[name].about, "faint"), ...list);
  });
}

/** @param {string} name */
async function listView(name) {
  /** @type {{entries: Entry[], cut: boolean}} */
  const { entries, cut } = await get(`review/${name}`);
  const end = cut ? `These are the first ${entries.length}.` : entries.length === 0 ? "There are none." : "";
  return [...entries.map(LISTS[name].view), paragraph(end)];
}

/** @param {string} id */
function verdicts(id) {
  const reason = make("input", {
    placeholder: "Why it is wrong, if you reject it",
    ariaLabel: "The reason to reject it",
  });
  /** @type {HTMLElement} */
  const row = make(
    "div",
    { className: "field" },
    button("Approve", () => change(row, "review/approve", { id }), "primary"),
    button("Reject", () => change(row, "review/reject", { id, reason: reason.value })),
    reason,
  );
  return row;
}

/** @param {string} id */
function restoreButton(id) {
  /** @type {HTMLElement} */
  const restore = button("Restore", () => change(restore, "review/restore", { id }));
  return restore;
}

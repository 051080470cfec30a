// What can be done with a turn: its buttons, and the form that one of them opens in place.

/** @import {Info, Result, Rows, Turn, TurnRequest} from "./api.js" */
/** @import {OpenForm} from "./drafts.js" */
import { button, make, paragraph } from "./dom.js";
import { titled } from "./result.js";

/**
 * What a turn's buttons do. `take` is about that turn, and `answer` has the rows that an analysis of it reads.
 * @typedef {{info: Info, answer: Result | undefined, form: OpenForm | undefined, keepForm: (form?: OpenForm) => void,
 *   take: (said: string, request: TurnRequest) => unknown, ask: (question: string, about?: number) => unknown,
 *   follow: () => void, download: (format: string) => Promise<unknown>}} Actions
 * @typedef {{label: string, verb: string, field: () => HTMLInputElement | HTMLTextAreaElement,
 *   choices?: (rows: Rows | undefined) => string[]}} FormKind
 */

const UNANSWERED = ["38002", "38004", "42501"];
const FORMATS = { csv: "CSV", json: "JSON", png: "PNG", md: "Markdown report", html: "HTML report" };
const PERIOD = /^(19|2\d)\d\d($|-[\dQW])/;
const MAX_PERIODS_OFFERED = 6;

/** @type {Record<string, FormKind>} */
const FORMS = {
  forecast: {
    label: "How many periods ahead?",
    verb: "Run",
    field: () =>
      make("input", { type: "number", min: "1", max: "1000", placeholder: "As the question or calendar suggests" }),
    choices: () => ["3", "6", "12"],
  },
  causes: {
    label: "Which period changed? Choose one, or write it, as in “March” or “Q3 against Q2”.",
    verb: "Run",
    field: () => make("input", { placeholder: "The last finished period" }),
    choices: latestPeriods,
  },
  python: {
    label: "What should Python do with these rows?",
    verb: "Run",
    field: () => make("textarea", { required: true }),
  },
  reject: {
    label: "What is wrong with it? The model is told, and tries again.",
    verb: "Try again",
    field: () => make("textarea"),
  },
  edit: {
    label: "The right SQL. If it passes the checks and runs, it is saved as verified.",
    verb: "Save and run",
    field: () => make("textarea", { className: "sql", spellcheck: false, required: true }),
  },
};

/** @param {Turn} turn @param {Actions} actions */
export function toolbar(turn, actions) {
  const slot = make("div");
  /** @param {string} label @param {string} kind */
  const opener = (label, kind, text = "") =>
    button(label, () => {
      // A second press goes back to the form, and does not empty it.
      if (slot.firstElementChild?.className !== `prompt ${kind}`) showForm(slot, { kind, text }, actions);
      slot.querySelector("label")?.control?.focus();
      slot.scrollIntoView({ block: "nearest" });
    });
  const hasResults = turn.results.length > 0;
  const analyses = (hasResults ? actions.info.analyses : []).map((analysis) =>
    analysis in FORMS
      ? opener(titled(analysis), analysis)
      : button(titled(analysis), () => actions.take(titled(analysis), { analysis })),
  );
  const others = [
    ...(actions.info.teaches && turn.query.steps.length > 0 ? feedback(turn, opener, actions) : []),
    ...(hasResults
      ? [button("Follow up", actions.follow), button("Download", () => showDownloads(slot, actions))]
      : []),
  ];
  if (others.length === 0) return null;
  if (actions.form) showForm(slot, actions.form, actions);
  return make(
    "div",
    { className: "toolbar" },
    hasResults && make("div", { className: "row", role: "group", ariaLabel: "Analyses" }, ...analyses),
    make("div", { className: "row", role: "group", ariaLabel: "This answer" }, ...others),
    slot,
  );
}

/**
 * An analysis gets none, since feedback on it would change the SQL of the question behind it.
 * @param {Turn} turn @param {(label: string, kind: string, text?: string) => HTMLElement} opener @param {Actions} actions
 */
function feedback(turn, opener, actions) {
  const { problem } = turn;
  const answer = turn.results.find((result) => !result.analysis)?.details;
  const shown = answer ?? problem?.held;
  // An edit of the compiled SQL would be saved with today's dates and formulas.
  const sql = shown?.uncompiled_sql ?? shown?.sql;
  /** @param {string} kind */
  const send = (kind) => button(titled(kind), () => actions.take(titled(kind), { feedback: kind }));
  if (sql) {
    const approve = answer?.source === "verified" ? [] : [send("approve")];
    return [...approve, opener("Reject", "reject"), opener("Edit", "edit", sql)];
  }
  const isAnalysis = turn.about !== null && !/^(Approve|Reject|Edit the SQL|Forget)\b/.test(turn.said);
  if (!problem || isAnalysis || problem.message.startsWith("nlsql only reads")) return [];
  const give = opener("Give it the SQL", "edit", "SELECT ");
  if (problem.readings) return [send("reject"), give];
  if (problem.message.includes("NLSQL FORGET")) return [give, send("forget")];
  return UNANSWERED.includes(problem.sql_state ?? "") || turn.said === "Edit the SQL" ? [give] : [];
}

/** @param {HTMLElement} slot @param {OpenForm} open @param {Actions} actions */
function showForm(slot, { kind, text }, actions) {
  const { label, verb, field: makeField, choices } = FORMS[kind];
  const opener = document.activeElement;
  const field = Object.assign(makeField(), { value: text });
  if (field instanceof HTMLTextAreaElement) field.rows = text.split("\n").length + 1;
  field.oninput = () => actions.keepForm({ kind, text: field.value });
  actions.keepForm({ kind, text });
  /** @param {string} argument */
  const submit = (argument) =>
    kind === "edit" || kind === "reject"
      ? actions.take(kind === "edit" ? "Edit the SQL" : "Reject", { feedback: kind, argument })
      : actions.take(`${titled(kind)} ${argument}`.trim(), { analysis: kind, argument });
  const close = () => {
    actions.keepForm(undefined);
    slot.replaceChildren();
    if (opener instanceof HTMLElement) opener.focus();
  };
  const offered = (choices?.(actions.answer?.rows) ?? []).map((choice) =>
    button(choice, () => submit(choice), "choice"),
  );
  const form = make(
    "form",
    { className: `prompt ${kind}` },
    make("label", {}, label, field),
    offered.length > 0 && make("div", { className: "row" }, ...offered),
    make("div", { className: "row" }, make("button", { className: "primary" }, verb), button("Cancel", close)),
  );
  form.onkeydown = (event) => (event.key === "Escape" ? close() : undefined);
  form.onsubmit = (event) => {
    event.preventDefault();
    submit(field.value);
  };
  slot.replaceChildren(form);
}

/** The last values of the first column that holds only times. @param {Rows | undefined} rows */
function latestPeriods(rows) {
  const columns = rows?.columns.map((_, i) => rows.values.flatMap((row) => row[i] ?? [])) ?? [];
  const times = columns.find((values) => values.length > 0 && values.every((value) => PERIOD.test(value))) ?? [];
  const periods = [...new Set(times.map((time) => time.replace(/ 00:00:00\S*$/, "")))].sort().reverse();
  // A period that is still running cannot be compared. A month may be a tenth longer than the one before it.
  const [last, before] = periods.map(Date.parse);
  if (last + 1.1 * (last - before) > Date.now()) periods.shift();
  return periods.slice(0, MAX_PERIODS_OFFERED);
}

/** @param {HTMLElement} slot @param {Actions} actions */
function showDownloads(slot, actions) {
  const buttons = Object.entries(FORMATS).map(([format, label]) =>
    button(label, async () => {
      const progress = paragraph(`Preparing the ${label}`, "stage");
      row.after(progress ?? "");
      await actions.download(format);
      progress?.remove();
    }),
  );
  const row = make("div", { className: "row" }, ...buttons);
  // A form that is open stays, above them.
  slot.querySelector(":scope > .row")?.remove();
  slot.append(row);
  buttons[0].focus();
}

// Shows a turn: how it was asked, what came of it, and what can be done next.

/** @import {Held, Problem, Result, Turn} from "./api.js" */
/** @import {Actions} from "./toolbar.js" */
import { forPage } from "./advice.js";
import { button, make, paragraph } from "./dom.js";
import { detailsView, percent, resultView, sqlBlock, warningsOf } from "./result.js";
import { toolbar } from "./toolbar.js";

const GUESS = "Take the likeliest reading, and do not ask again";

/** The same rule as the server's. @param {Turn} turn */
export function allowsFollowUp(turn) {
  return turn.results.length > 0 || Boolean(turn.problem?.readings || turn.problem?.held);
}

/** A running turn, whose results appear as they come. @param {string} said */
export function pendingView(said) {
  const results = make("div", { className: "results" });
  const stage = make("p", { className: "stage" }, "Starting");
  return {
    element: frame(said, null, results, stage),
    /** @param {string} text */
    showStage: (text) => stage.replaceChildren(text),
    /** @param {Result} result */
    showResult: (result) => results.append(resultView(result)),
  };
}

/** @param {Turn[]} turns @param {number} number @param {boolean} withdrawn @param {Actions} actions */
export function turnView(turns, number, withdrawn, actions) {
  const turn = turns[number];
  const { results, problem } = turn;
  const warnings = new Set(results.flatMap(warningsOf));
  const views = results.map(resultView);
  const causes = results.findIndex((result) => result.analysis === "causes");
  if (causes >= 0) {
    // They answer "why", so they come before the rows. What they add to the rows' warnings says what was compared.
    const remarks = results[causes].details.warnings.filter((one) => !actions.answer?.details.warnings.includes(one));
    for (const remark of remarks) warnings.delete(remark);
    views[causes].append(paragraph(forPage(remarks.join(" ")), "remarks") ?? "");
    views.unshift(...views.splice(causes, 1));
  }
  const queries = results
    .map((result) => result.details)
    .filter((one, i, all) => all.findIndex(({ sql }) => sql === one.sql) === i);
  const behind = queries.map(detailsView);
  for (const [i, view] of behind.entries()) view.open = i === 0 && !results[0].analysis && !withdrawn;
  const view = frame(
    turn.said,
    howAsked(turns, number, actions),
    withdrawn && paragraph("This answer is withdrawn, since its SQL was rejected or corrected.", "withdrawal"),
    ...turn.notes.map((note) => paragraph(forPage(note), "note")),
    results.length > 0 && make("div", { className: "results" }, ...views),
    ...[...warnings].map((warning) => paragraph(forPage(warning), "warning")),
    problem && problemView(problem, actions),
    ...behind,
    !withdrawn && toolbar(turn, actions),
  );
  view.classList.toggle("withdrawn", withdrawn);
  return view;
}

/** @param {string} said @param {HTMLElement | null} about @param {import("./dom.js").Child[]} content */
function frame(said, about, ...content) {
  return make(
    "article",
    { className: "turn" },
    make("h2", { dir: "auto" }, said),
    about,
    make("div", { className: "card" }, ...content),
  );
}

/**
 * Says which question a turn belongs to. Where a line could have been read either way, a button asks it the other.
 * @param {Turn[]} turns @param {number} number @param {Actions} actions
 */
function howAsked(turns, number, actions) {
  const { said, query, about, results } = turns[number];
  /** @param {string} text @param {HTMLElement | false} other */
  const line = (text, other) => make("p", { className: "about" }, make("span", { dir: "auto" }, text), other);
  if (query.steps.length === 0) return null;
  if (about !== null) return line(`On: ${query.steps.join(" → ")}`, false);
  if (query.steps.length > 1) {
    const alone = button("Ask on its own", () => actions.ask(said), "quiet");
    return line(`A follow-up. On: ${query.steps.slice(0, -1).join(" → ")}`, alone);
  }
  const before = turns.findLastIndex(
    (turn, i) => i < number && allowsFollowUp(turn) && bare(turn.query.steps[0] ?? said) !== bare(said),
  );
  if (before < 0) return null;
  const followUp = button("Ask as a follow-up", () => actions.ask(said, before), "quiet");
  followUp.title = `On: ${turns[before].query.steps.join(" → ")}`;
  return line("Asked on its own.", results[0]?.details.source !== "verified" && followUp);
}

/** @param {string} question */
function bare(question) {
  return question.toLowerCase().replace(/[\s.?!]/g, "");
}

/** @param {Problem} problem @param {Actions} actions */
function problemView(problem, actions) {
  if (problem.readings) return choices(problem.readings, Boolean(problem.during), actions);
  if (problem.held) return held(problem.held, actions);
  return paragraph(forPage(problem.message), problem.sql_state === "57014" ? "faint" : "problem");
}

/** @param {{question: string, choices: string[]}} readings @param {boolean} ofAnalysis @param {Actions} actions */
function choices(readings, ofAnalysis, actions) {
  /** @param {string} label @param {string} question */
  const answer = (label, question = label) => button(label, () => actions.take(question, { question }));
  return make(
    "div",
    { className: "readings" },
    paragraph(readings.question, "lead"),
    make(
      "div",
      { className: "row" },
      ...readings.choices.map((choice) => answer(choice)),
      !ofAnalysis && answer("Let it choose", GUESS),
    ),
    !ofAnalysis && paragraph("Or answer below, in your own words.", "faint"),
  );
}

/** @param {Held} answer @param {Actions} actions */
function held(answer, actions) {
  return make(
    "div",
    { className: "held" },
    paragraph(
      `Confidence is only ${percent(answer.confidence)}, so this answer is held back. ${answer.reasons.join(" ")}`,
      "warning",
    ),
    sqlBlock(answer.sql),
    paragraph(answer.explanation),
    !actions.info.teaches &&
      paragraph("This connection is shared, so it cannot approve or correct an answer.", "faint"),
  );
}

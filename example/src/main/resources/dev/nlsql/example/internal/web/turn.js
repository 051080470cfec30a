// Shows a turn, with what can be done next.

/** @import {Held, Info, Result, Turn, TurnRequest} from "./api.js" */
import { button, make, paragraph } from "./dom.js";
import { detailsView, percent, resultView, sqlBlock, titled, warningsOf } from "./result.js";

/**
 * What a turn's buttons do. Each is about that turn.
 * @typedef {{info: Info, take: (said: string, request: TurnRequest) => Promise<boolean>, follow: () => void,
 *   download: (format: string) => void}} Actions
 */

const UNANSWERED = ["38002", "38004"];
const FORMATS = { csv: "CSV", json: "JSON", png: "PNG", md: "Markdown report", html: "HTML report" };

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

/** @param {Turn} turn @param {Actions} actions */
export function turnView(turn, actions) {
  const { results, problem } = turn;
  const { steps } = turn.query;
  const warnings = new Set(results.flatMap(warningsOf));
  const queries = results
    .map((result) => result.details)
    .filter((one, i, all) => all.findIndex(({ sql }) => sql === one.sql) === i);
  const answer = results.find((result) => !result.analysis);
  const behind = queries.map(detailsView);
  for (const [i, view] of behind.entries()) view.open = i === 0 && Boolean(answer);
  return frame(
    turn.said,
    (steps.at(-1) === turn.said ? steps.slice(0, -1) : steps).join(" → "),
    ...turn.notes.map((note) => paragraph(note, "note")),
    results.length > 0 && make("div", { className: "results" }, ...results.map(resultView)),
    ...[...warnings].map((warning) => paragraph(warning, "warning")),
    problem?.readings && choices(problem.readings, actions),
    problem?.held && held(problem.held, actions),
    problem &&
      !problem.readings &&
      !problem.held &&
      paragraph(problem.message, problem.sql_state === "57014" ? "faint" : "problem"),
    ...behind,
    results.length === 0 &&
      UNANSWERED.includes(problem?.sql_state ?? "") &&
      steps.length > 0 &&
      actions.info.teaches &&
      ownSql(actions),
    results.length > 0 && toolbar(steps.length > 0 ? answer : undefined, actions),
  );
}

/** @param {string} said @param {string | null} about @param {import("./dom.js").Child[]} content */
function frame(said, about, ...content) {
  return make(
    "article",
    { className: "turn" },
    paragraph(about && `On: ${about}`, "about"),
    make("h2", { dir: "auto" }, said),
    make("div", { className: "card" }, ...content),
  );
}

/** @param {{question: string, choices: string[]}} readings @param {Actions} actions */
function choices(readings, actions) {
  return make(
    "div",
    { className: "readings" },
    paragraph(readings.question, "lead"),
    make(
      "div",
      { className: "row" },
      ...readings.choices.map((choice) => button(choice, () => actions.take(choice, { question: choice }))),
    ),
    paragraph(readings.choices.length > 0 ? "Or answer below, in your own words." : "Answer below.", "faint"),
  );
}

/** @param {Held} answer @param {Actions} actions */
function held(answer, actions) {
  const slot = make("div");
  return make(
    "div",
    { className: "held" },
    paragraph(
      `Confidence is only ${percent(answer.confidence)}, so this answer is held back. ${answer.reasons.join(" ")}`,
      "warning",
    ),
    sqlBlock(answer.sql),
    paragraph(answer.explanation),
    actions.info.teaches
      ? make("div", { className: "row" }, ...feedback(answer.sql, slot, actions))
      : paragraph("This connection is shared, so it cannot approve or correct an answer.", "faint"),
    slot,
  );
}

/** @param {Result | undefined} answer the rows of a question, if the turn has them @param {Actions} actions */
function toolbar(answer, actions) {
  const slot = make("div");
  const analyses = actions.info.analyses.map((analysis) =>
    button(titled(analysis), () =>
      analysis === "python"
        ? prompt(slot, "What should Python do with these rows?", "", "Run", (argument) =>
            actions.take(`Python ${argument}`, { analysis, argument }),
          )
        : actions.take(titled(analysis), { analysis }),
    ),
  );
  const downloads = Object.entries(FORMATS).map(([format, label]) => button(label, () => actions.download(format)));
  const download = button("Download", () => {
    slot.replaceChildren(make("div", { className: "row" }, ...downloads));
    downloads[0].focus();
  });
  return make(
    "div",
    { className: "toolbar" },
    make("div", { className: "row", role: "group", ariaLabel: "Analyses" }, ...analyses),
    make(
      "div",
      { className: "row", role: "group", ariaLabel: "This answer" },
      ...(answer && actions.info.teaches ? feedback(answer.details.sql, slot, actions) : []),
      button("Follow up", actions.follow),
      download,
    ),
    slot,
  );
}

/** @param {string} sql @param {HTMLElement} slot @param {Actions} actions */
function feedback(sql, slot, actions) {
  return [
    button("Approve", () => actions.take("Approve", { feedback: "approve" })),
    button("Reject", () =>
      prompt(slot, "What is wrong with it? The model is told, and tries again.", "", "Try again", (argument) =>
        actions.take("Reject", { feedback: "reject", argument }),
      ),
    ),
    editButton("Edit", sql, slot, actions),
  ];
}

/** For a question that the model could not answer. @param {Actions} actions */
function ownSql(actions) {
  const slot = make("div");
  return make("div", { className: "toolbar" }, editButton("Give it the SQL", "SELECT ", slot, actions), slot);
}

/** @param {string} label @param {string} sql @param {HTMLElement} slot @param {Actions} actions */
function editButton(label, sql, slot, actions) {
  return button(label, () =>
    prompt(slot, "The right SQL. It is checked, saved as verified, and run.", sql, "Save and run", (argument) =>
      actions.take("Edit the SQL", { feedback: "edit", argument }),
    ),
  );
}

/**
 * Asks for a text in place. The form stays after a failure, so that SQL which fails a check can be mended.
 * @param {HTMLElement} slot @param {string} label @param {string} value @param {string} verb
 * @param {(text: string) => Promise<boolean>} submit
 */
function prompt(slot, label, value, verb, submit) {
  const opener = document.activeElement;
  const field = make("textarea", {
    value,
    rows: value ? value.split("\n").length + 2 : 2,
    spellcheck: !value,
    className: value ? "sql" : "",
  });
  const close = () => {
    slot.replaceChildren();
    if (opener instanceof HTMLElement) opener.focus();
  };
  slot.replaceChildren(
    make(
      "div",
      { className: "prompt", onkeydown: (event) => (event.key === "Escape" ? close() : undefined) },
      make("label", {}, label, field),
      make(
        "div",
        { className: "row" },
        button(verb, async () => (await submit(field.value)) && slot.replaceChildren(), "primary"),
        button("Cancel", close),
      ),
    ),
  );
  field.focus();
}

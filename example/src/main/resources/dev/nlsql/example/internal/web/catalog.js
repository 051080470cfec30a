// Browses the tables, and what people have taught.

/** @import {Table} from "./api.js" */
/** @import {Entry} from "./dialog.js" */
import { get } from "./api.js";
import { authorship, change, entryView, openDialog } from "./dialog.js";
import { button, make, paragraph } from "./dom.js";
import { sqlBlock, table } from "./result.js";

const MAX_LISTED = 200;
const QUOTED = /'(?:[^']|'')*'/g;
const FOLLOW_UPS = new RegExp(`^${QUOTED.source}( THEN ${QUOTED.source})+$`);

export function browseTables() {
  return openDialog("Tables", async () => {
    /** @type {Table[]} */
    const tables = await get("tables");
    const list = make("div");
    const filter = make("input", { type: "search", placeholder: "Find a table or a column", ariaLabel: "Filter" });
    const show = () => {
      const word = filter.value.trim().toLowerCase();
      const found = tables.filter((one) =>
        [one, ...one.columns].some(({ name, comment }) => `${name} ${comment}`.toLowerCase().includes(word)),
      );
      const count = found.length > MAX_LISTED ? `The first ${MAX_LISTED} of ${found.length}` : found.length;
      list.replaceChildren(
        make("p", { className: "faint" }, `${count} of ${tables.length} in scope`),
        ...found.slice(0, MAX_LISTED).map(tableView),
      );
    };
    filter.oninput = show;
    show();
    return make("div", {}, filter, list);
  });
}

/** @param {Table} one */
function tableView(one) {
  const columns = ["Column", "Type", "Key", "Comment"].map((name) => ({ name, type: "text" }));
  const values = one.columns.map((column) => [
    column.name,
    column.labels ? `${column.type} (${column.labels})` : column.type,
    [column.keys, column.refers_to && `→ ${column.refers_to}`].filter(Boolean).join(" "),
    column.comment,
  ]);
  return make(
    "details",
    { className: "entry" },
    make("summary", {}, make("b", {}, one.name), make("span", { className: "faint" }, ` ${one.schema} ${one.kind}`)),
    paragraph(one.comment),
    table({ columns, values, cut: false }, one.name),
  );
}

/** @param {boolean} teaches */
export function browseTaught(teaches) {
  return openDialog("What it was taught", async () => {
    /** @type {Record<string, Entry[]>} */
    const taught = await get("taught");
    const fact = make("input", {
      required: true,
      placeholder: "An order is large above 500 euros",
      ariaLabel: "A fact to remember",
    });
    const form = make("form", { className: "field" }, fact, make("button", { className: "primary" }, "Remember"));
    form.onsubmit = (event) => {
      event.preventDefault();
      change(form, "remember", { text: fact.value });
    };
    const memories = taught.memory.map(({ memory }) =>
      make("div", { className: "entry memory" }, paragraph(memory), teaches && forgetButton("Forget", [memory])),
    );
    return make(
      "div",
      {},
      ...group("Remembered", memories),
      teaches && form,
      ...group(
        "Verified",
        taught.verified.map((query) => queryView(query, teaches)),
      ),
      ...group(
        "Rejected",
        taught.rejected.map((query) => queryView(query, teaches)),
      ),
    );
  });
}

/** @param {string} title @param {HTMLElement[]} entries */
function group(title, entries) {
  return [make("h3", {}, title), ...(entries.length > 0 ? entries : [paragraph("Nothing yet.", "faint")])];
}

/** @param {Entry} query @param {boolean} teaches */
function queryView(query, teaches) {
  // A question with follow-ups is listed as a statement spells it.
  const steps = FOLLOW_UPS.test(query.question)
    ? [...query.question.matchAll(QUOTED)].map(([step]) => step.slice(1, -1).replaceAll("''", "'"))
    : [query.question];
  return entryView(
    steps.join(" → "),
    authorship(query),
    paragraph(query.reason),
    sqlBlock(query.sql),
    teaches && forgetButton("Forget this question", steps),
  );
}

/** @param {string} label @param {string[]} steps */
function forgetButton(label, [text, ...then]) {
  /** @type {HTMLElement} */
  const forget = button(label, () => change(forget, "forget", { text, then }));
  return forget;
}

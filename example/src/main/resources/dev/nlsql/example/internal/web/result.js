// Shows results: tables, charts, pictures, words, and the SQL behind them.

/** @import {Details, Result, Rows} from "./api.js" */
import { chartView } from "./chart.js";
import { make, paragraph } from "./dom.js";
import { columnRounder } from "./numbers.js";

const TABULAR = ["forecast", "anomalies", "causes"];
const SERIES_COLUMNS = 5;
const MAX_UNWRAPPED_LENGTH = 32;
const SQL_TOKEN =
  /('[^']*'|\b\d[\d.]*)|"[^"]*"|\b(select|from|where|group|order|by|having|join|left|on|as|and|or|not|in|is|null|case|when|then|else|end|with|union|distinct|limit|asc|desc|over|between|interval)\b/gi;
const SOURCES = new Map([
  ["model", "written by the model"],
  ["cache", "kept from an earlier answer"],
  ["metric", "computed from a metric"],
  ["verified", "verified"],
]);

/** @param {string} name */
export function titled(name) {
  return name[0].toUpperCase() + name.slice(1);
}

/** @param {number} share */
export function percent(share) {
  return `${Math.floor(share * 100)}%`;
}

/** @param {Rows} rows @param {string} label */
export function table(rows, label) {
  const head = rows.columns.map(({ name, type }) => make("th", { className: type, scope: "col" }, name));
  const cells = rows.columns.map((_, i) => columnCells(rows, i));
  const body = rows.values.map((_, row) => make("tr", {}, ...cells.map((column) => column[row])));
  return make(
    "div",
    { className: "scroller", tabIndex: 0, role: "region", ariaLabel: label },
    make("table", {}, make("thead", {}, make("tr", {}, ...head)), make("tbody", {}, ...body)),
  );
}

/** A rounded number has all of its digits in its title. @param {Rows} rows @param {number} column */
function columnCells(rows, column) {
  const { name, type } = rows.columns[column];
  const values = rows.values.map((row) => row[column]);
  const round = type === "number" ? columnRounder(name, values) : String;
  return values.map((value) => {
    if (value === null) return make("td", { className: `${type} null` }, "NULL");
    const shown = round(value);
    const className = shown.length > MAX_UNWRAPPED_LENGTH && name !== "method" ? `${type} long` : type;
    return make("td", { className, title: shown === value ? "" : value }, shown);
  });
}

/** @param {string} png in Base64 @param {string} alt */
function picture(png, alt) {
  const image = make("img", { src: `data:image/png;base64,${png}`, alt });
  const zoom = make("button", { type: "button", title: "Show at full size", ariaPressed: "false" }, image);
  zoom.onclick = () => {
    zoom.ariaPressed = String(zoom.ariaPressed === "false");
  };
  return make("div", { className: "picture" }, zoom);
}

/** @param {string} sql */
export function sqlBlock(sql) {
  const block = make("pre", { className: "sql" });
  let done = 0;
  for (const token of sql.matchAll(SQL_TOKEN)) {
    const className = token[1] ? "constant" : token[2] ? "keyword" : "";
    block.append(sql.slice(done, token.index), make("span", { className }, token[0]));
    done = token.index + token[0].length;
  }
  block.append(sql.slice(done));
  return block;
}

/** @param {Result} result */
export function resultView(result) {
  const { analysis, rows } = result;
  const title = analysis ? `${titled(analysis)} ${result.argument}`.trim() : "Rows";
  const section = make("section", { className: `result ${analysis ?? "rows"}` }, make("h3", {}, title));
  if (!analysis || TABULAR.includes(analysis)) {
    const isEmpty = rows.values.length === 0 && !rows.cut;
    const count = `${rows.values.length.toLocaleString("en")} ${rows.values.length === 1 ? "row" : "rows"}`;
    section.firstElementChild?.append(
      make("span", {}, rows.cut ? `only the first ${count}; CSV and JSON get them all` : count),
    );
    if (result.chart) section.append(chartView(result.chart, `Chart of the ${analysis}`));
    if (analysis === "anomalies" && isEmpty) section.append(make("p", {}, "No period stands out."));
    else if (analysis === "forecast") section.append(...forecastTable(groupsFirst(rows), title));
    else section.append(table(result.chart ? groupsFirst(rows) : rows, title));
  } else {
    section.append(
      ...rows.values.flatMap((row) =>
        row.flatMap((value, i) => (value && prose(rows.columns[i].name, value, analysis)) || []),
      ),
    );
  }
  return section;
}

/** A method that all rows share is named once, below them. @param {Rows} rows @param {string} label */
function forecastTable(rows, label) {
  const methods = new Set(rows.values.map((row) => row.at(-1)));
  if (methods.size !== 1) return [table(rows, label)];
  const rest = { ...rows, columns: rows.columns.slice(0, -1), values: rows.values.map((row) => row.slice(0, -1)) };
  return [table(rest, label), make("p", { className: "method" }, `Method: ${[...methods][0]}`)];
}

/** The groups of a forecast or of anomalies follow the fixed columns, where a phone would hide them. @param {Rows} rows */
function groupsFirst({ columns, values, cut }) {
  /** @type {<T>(row: T[]) => T[]} */
  const rotate = (row) => [...row.slice(SERIES_COLUMNS), ...row.slice(0, SERIES_COLUMNS)];
  return { columns: rotate(columns), values: values.map(rotate), cut };
}

/** The page draws a chart itself, so what its PNG lacks is of no concern. @param {Result} result */
export function warningsOf({ analysis, details }) {
  return details.warnings.filter((warning) => analysis !== "chart" || !/^The chart\b.*\bpng\b/.test(warning));
}

/** @param {string} column @param {string} value @param {string} analysis */
function prose(column, value, analysis) {
  switch (column) {
    case "kind":
      return value === "none" ? paragraph("These rows give no chart.") : null;
    case "step":
      return make("h4", {}, `Step ${value}`);
    case "summary":
    case "finding":
      return paragraph(value);
    case "sql":
      return sqlBlock(value);
    case "output":
    case "code":
      return make("pre", {}, value);
    case "spec":
      return chartView(value, "Chart of the rows");
    case "png":
      return analysis === "chart" ? null : picture(value, `The picture of the ${analysis}, drawn from the rows`);
    default:
      return null;
  }
}

/** The SQL, with what it does and why to trust it. @param {Details} details */
export function detailsView(details) {
  const source = SOURCES.get(details.source ?? "") ?? "given by you";
  const badges = [
    make("span", { className: details.source === "verified" ? "badge good" : "badge" }, source),
    ...details.checks.map((check) =>
      make("span", { className: "badge good", title: "This check was passed" }, `✓ ${check}`),
    ),
    details.confidence !== null &&
      details.source !== "verified" &&
      make("span", { className: "badge" }, `confidence ${percent(details.confidence)}`),
  ];
  const lineage = details.lineage.flatMap(({ column, sources }) => [
    make("dt", {}, column),
    make("dd", {}, `← ${sources.join(", ") || "no column"}`),
  ]);
  return make(
    "details",
    { className: "behind", open: true },
    make("summary", {}, "SQL ", ...badges),
    sqlBlock(details.sql),
    paragraph(details.explanation),
    lineage.length > 0 && make("dl", { ariaLabel: "Lineage" }, ...lineage),
    details.confidence_reasons.length > 0 &&
      paragraph(`On its confidence: ${details.confidence_reasons.join(" ")}`, "faint"),
  );
}

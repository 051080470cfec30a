// Shows a chart from its Vega-Lite specification, at the width that there is, with a legend and tooltips.
// Only the marks and inline values that the driver writes are read, so a specification can neither load nor run anything.

/** @import {Layer, Panel, Spot} from "./plot.js" */
import { make, paragraph } from "./dom.js";
import { formatAmount } from "./numbers.js";
import { drawPanel } from "./plot.js";

/**
 * @typedef {Layer & {layer?: Layer[]}} Unit
 * @typedef {Unit & {data: {values: Panel["rows"]}, title?: string, description?: string, facet?: object,
 *   spec?: Unit}} Spec
 */

/** @param {string} json @param {string} label */
export function chartView(json, label) {
  /** @type {Spec} */
  const spec = JSON.parse(json);
  const rows = spec.data.values;
  const unit = spec.spec ?? spec;
  const layers = (unit.layer ?? [unit]).map(({ mark, encoding }) => ({
    mark,
    encoding: { ...unit.encoding, ...encoding },
  }));
  if (layers[0].mark.type === "text") {
    return make("figure", {}, paragraph(formatAmount(rows[0].value ?? 0), "big"), paragraph(spec.title, "faint"));
  }
  const colour = layers[0].encoding.color?.field;
  const colours = colour ? [...new Set(rows.map((row) => String(row[colour])))] : [];
  const groups = spec.facet ? [...new Set(rows.map((row) => row.series))] : [];
  const panels = groups.map((group) =>
    make(
      "div",
      {},
      make("h4", { dir: "auto" }, group),
      panelView(
        { layers, colours, rows: rows.filter((row) => row.series === group), small: true },
        `${label}: ${group}`,
      ),
    ),
  );
  const keys =
    layers.length > 1
      ? layers.map(({ mark }) => key(mark.description ?? "", `${mark.type} ${mark.strokeDash ? "dashed" : ""}`))
      : colours.map((name, i) => key(name, `colour-${i}`));
  return make(
    "figure",
    { className: layers.length > 1 ? "layered" : "" },
    spec.facet
      ? make("div", { className: "panels" }, ...panels)
      : panelView({ layers, colours, rows, small: false }, label),
    keys.length > 0 && make("ul", { className: "legend" }, ...keys),
    paragraph(spec.description, "faint"),
  );
}

/** @param {string} name @param {string} look */
function key(name, look) {
  return make("li", {}, make("i", { className: look }), name);
}

/** A tooltip follows the pointer, a finger or the arrow keys. @param {Panel} panel @param {string} label */
function panelView(panel, label) {
  const guide = make("div", { className: "guide", hidden: true });
  const tip = make("div", { className: "tip", role: "status", hidden: true });
  const view = make("div", { className: "panel", tabIndex: 0, role: "group", ariaLabel: label });
  /** @type {Spot[]} */
  let spots = [];
  let shown = -1;
  let drawnWidth = 0;

  /** @param {number} index */
  const show = (index) => {
    const spot = spots[index];
    shown = spot ? index : -1;
    tip.hidden = guide.hidden = !spot;
    if (!spot) return;
    tip.replaceChildren(make("b", {}, spot.title), ...spot.lines.map((line) => make("div", { dir: "auto" }, line)));
    const { x = drawnWidth / 2, y = 0 } = spot;
    const left = x > drawnWidth / 2 ? x - tip.offsetWidth - 12 : x + 12;
    tip.style.left = `${Math.max(0, Math.min(left, drawnWidth - tip.offsetWidth))}px`;
    tip.style.top = `${y > tip.offsetHeight + 16 ? y - tip.offsetHeight - 16 : y + 16}px`;
    guide.className = `guide ${spot.x === undefined ? "across" : spot.y === undefined ? "upright" : ""}`;
    Object.assign(guide.style, { left: `${spot.x ?? 0}px`, top: `${y}px` });
  };
  view.onpointerdown = view.onpointermove = (event) => {
    const { left, top } = view.getBoundingClientRect();
    const [px, py] = [event.clientX - left, event.clientY - top];
    const distances = spots.map(({ x = px, y = py, reach = 0 }) => Math.hypot(x - px, y - py) - reach);
    show(distances.reduce((best, distance, i) => (distance < distances[best] ? i : best), 0));
  };
  // A finger leaves as soon as it is lifted, and its tooltip has yet to be read.
  view.onpointerleave = (event) => event.pointerType !== "touch" && show(-1);
  view.onblur = () => show(-1);
  view.onkeydown = (event) => {
    if (event.key === "ArrowRight") show((shown + 1) % spots.length);
    if (event.key === "ArrowLeft") show((shown > 0 ? shown : spots.length) - 1);
    if (event.key === "Escape") show(-1);
  };

  // The observer watches a line of no height, since drawing changes the height of the panel itself.
  const ruler = make("div");
  const canvas = make("div");
  view.append(ruler, canvas, guide, tip);
  /** @param {number} width */
  const draw = (width) => {
    if (width === 0 || width === drawnWidth) return;
    drawnWidth = width;
    canvas.replaceChildren();
    spots = drawPanel(canvas, panel, width);
    show(-1);
  };
  // The page scrolls to a turn before the observer reports, so a guess at the width gives the panel its height at once.
  draw(Math.min(600, innerWidth - 60));
  new ResizeObserver(() => draw(ruler.clientWidth)).observe(ruler);
  return view;
}

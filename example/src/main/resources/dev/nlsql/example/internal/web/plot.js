// Draws one panel of a chart as SVG, with D3. The colours come from charts.css.

import { formatAmount, formatTicks } from "./numbers.js";

/**
 * @typedef {"value" | "forecast" | "low" | "high" | "anomaly" | "expected"} Measure
 * @typedef {{place: string | number, series: string} & {[measure in Measure]?: number | null}} Row
 * @typedef {{field: keyof Row, type?: string, title?: string}} Channel
 * @typedef {{mark: {type: string, strokeDash?: number[], description?: string},
 *   encoding: {x: Channel, y: Channel, y2?: Channel, color?: Channel, xOffset?: Channel, yOffset?: Channel}}} Layer
 * @typedef {{layers: Layer[], rows: Row[], colours: string[], small: boolean}} Panel
 * @typedef {{x?: number, y?: number, reach?: number, title: string, lines: string[]}} Spot where a tooltip belongs and
 *   what it says; within its reach, it wins over nearer ones
 */

/** @type {any} */
const d3 = Reflect.get(globalThis, "d3");
const FONT = "12px system-ui, sans-serif";
const [TOP, RIGHT, BOTTOM] = [26, 14, 42];
const MAX_DOTS = 40;
const pen = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
pen.font = FONT;

/** @param {HTMLElement} parent @param {Panel} panel @param {number} width @returns {Spot[]} */
export function drawPanel(parent, panel, width) {
  const svg = d3.select(parent).append("svg").attr("width", width).attr("aria-hidden", true).style("font", FONT);
  const height = panel.small ? 190 : 280;
  const { type } = panel.layers[0].mark;
  return (type === "arc" ? drawPie : type === "bar" ? drawBars : drawLines)(svg, panel, width, height);
}

/** @param {any} svg @param {Panel} panel @param {number} width @param {number} height @returns {Spot[]} */
function drawPie(svg, { rows }, width, height) {
  const radius = Math.min(width, height) / 2 - 8;
  const arc = d3
    .arc()
    .innerRadius(radius / 2)
    .outerRadius(radius);
  const centre = svg
    .attr("height", height)
    .append("g")
    .attr("transform", `translate(${width / 2},${height / 2})`);
  const slices = d3.pie().sortValues(null)(rows.map((row) => row.value));
  return rows.map((row, i) => {
    const share = (slices[i].endAngle - slices[i].startAngle) / (2 * Math.PI);
    const [x, y] = arc.centroid(slices[i]);
    add(centre, "path", `slice colour-${i}`, { d: arc(slices[i]) });
    if (share >= 0.05) add(centre, "text", "share", { x, y }).text(d3.format(".0%")(share));
    const lines = [`${formatAmount(row.value ?? 0)} (${d3.format(".1%")(share)})`];
    return { x: width / 2 + x, y: height / 2 + y, title: String(row.place), lines };
  });
}

/** Bars lie down where their names would not fit side by side. @type {typeof drawPie} */
function drawBars(svg, { layers: [{ encoding }], rows, colours }, width, height) {
  const [along, across] = encoding.x.field === "place" ? [encoding.x, encoding.y] : [encoding.y, encoding.x];
  const byPlace = groupByPlace(rows);
  const places = [...byPlace.keys()];
  const name = placeNamer(places);
  const nameWidth = widest(places.map(name));
  const lying = (nameWidth + 8) * places.length > width - 60 && !places.every((one) => /^\d{4}(-|$)/.test(`${one}`));
  const lanes = encoding.xOffset || encoding.yOffset ? colours : [];
  const bars = [...byPlace.values()].flatMap((stack) =>
    stack.map((row, i) => {
      const value = row.value ?? 0;
      const below = lanes.length > 0 ? [] : stack.slice(0, i).filter((other) => (other.value ?? 0) * value > 0);
      const from = d3.sum(below.map((other) => other.value));
      return { row, ends: [from, from + value] };
    }),
  );
  const value = d3
    .scaleLinear()
    .domain(d3.extent([0, ...bars.flatMap((bar) => bar.ends)]))
    .nice(5);
  const band = d3.scaleBand().domain(places).padding(0.2);
  if (lying) {
    const left = Math.min(nameWidth, width * 0.4) + 8;
    const bottom = TOP + places.length * Math.max(24, 10 * lanes.length);
    svg.attr("height", bottom + BOTTOM);
    band.range([TOP, bottom]);
    value.range([left, width - RIGHT]);
    drawTitles(svg, along.title, across.title, width, bottom);
    const ticks = ticksFor(rows, value, Math.max(2, (width - left) / 80));
    for (const tick of ticks) add(svg, "line", "grid", { x1: value(tick), x2: value(tick), y1: TOP, y2: bottom });
    drawBottomLabels(svg, ticks.map(value), formatTicks(ticks), width, bottom);
    for (const place of places) {
      const y = band(place) + band.bandwidth() / 2;
      add(svg, "text", "end", { x: left - 6, y }).text(shorten(name(place), left - 8));
    }
  } else {
    band.range([drawValueAxis(svg, rows, value, width, height), width - RIGHT]);
    drawTitles(svg, across.title, along.title, width, height - BOTTOM);
    const middles = places.map((place) => band(place) + band.bandwidth() / 2);
    drawBottomLabels(svg, middles, places.map(name), width, height - BOTTOM);
  }
  const thickness = band.bandwidth() / (lanes.length || 1);
  for (const { row, ends } of bars) {
    const start = band(row.place) + Math.max(0, lanes.indexOf(row.series)) * thickness;
    const [from, to] = d3.extent(ends.map(value));
    const box = lying
      ? { x: from, y: start, width: to - from, height: thickness }
      : { x: start, y: from, width: thickness, height: to - from };
    add(svg, "rect", `bar colour-${colours.indexOf(row.series)}`, box);
  }
  return [...byPlace].map(([place, stack]) => ({
    [lying ? "y" : "x"]: band(place) + band.bandwidth() / 2,
    title: name(place),
    lines: stack.map((row) => describe(row.series || across.title, row.value)),
  }));
}

/** Draws lines, points and bands, in the order of the layers. @type {typeof drawPie} */
function drawLines(svg, { layers, rows, colours }, width, height) {
  const { x: along, y: across } = layers[0].encoding;
  const isScatter = layers[0].mark.type === "point";
  const byPlace = groupByPlace(rows);
  const places = [...byPlace.keys()];
  const name = placeNamer(places);
  const fields = layers.flatMap(({ encoding: { y, y2 } }) => (y2 ? [y.field, y2.field] : [y.field]));
  const y = d3
    .scaleLinear()
    .domain(d3.extent(rows.flatMap((row) => fields.map((field) => row[field]))))
    .nice(5);
  const range = [drawValueAxis(svg, rows, y, width, height) + 6, width - RIGHT];
  drawTitles(svg, across.title, along.title, width, height - BOTTOM);

  // Times have no zone. Read as UTC, none is lost to a change of clocks.
  /** @param {Row["place"]} place */
  const position = (place) => (along.type === "temporal" ? Date.parse(`${place}Z`) : place);
  const scale =
    along.type === "nominal" ? d3.scalePoint(places, range) : d3.scaleLinear(d3.extent(places.map(position)), range);
  /** @param {Row["place"]} place @returns {number} */
  const x = (place) => scale(position(place));
  places.sort((one, other) => x(one) - x(other));
  const ticks = along.type === "quantitative" ? scale.ticks(width / 80) : places;
  const labels = ticks === places ? places.map(name) : formatTicks(ticks);
  drawBottomLabels(svg, ticks.map(x), labels, width, height - BOTTOM);

  for (const { mark, encoding } of layers) {
    const [field, upper] = [encoding.y.field, encoding.y2?.field ?? encoding.y.field];
    for (const series of colours.length > 0 ? colours : [null]) {
      const own = rows.filter((row) => series === null || row.series === series);
      const points = own.map((row) => [x(row.place), y(row[field]), y(row[upper])]);
      const isKnown = (/** @type {number[]} */ point) => Number.isFinite(point?.[1]);
      const look = `${mark.strokeDash ? "dashed" : ""} colour-${series === null ? -1 : colours.indexOf(series)}`;
      if (mark.type !== "point") {
        const shape = mark.type === "area" ? d3.area().y0((/** @type {number[]} */ point) => point[2]) : d3.line();
        add(svg, "path", `${mark.type} ${look}`, { d: shape.defined(isKnown)(points) });
      }
      for (const [i, point] of points.entries()) {
        const isAlone = !isKnown(points[i - 1]) && !isKnown(points[i + 1]);
        const hasDot = mark.type === "line" && (isAlone || (layers.length === 1 && places.length <= MAX_DOTS));
        if (isKnown(point) && (hasDot || mark.type === "point")) {
          add(svg, "circle", `${hasDot ? "dot" : "point"} ${look}`, {
            cx: point[0],
            cy: point[1],
            r: hasDot ? 2.5 : 4,
          });
        }
      }
    }
  }
  if (isScatter) {
    return rows
      .filter((row) => row.value !== null)
      .map((row) => ({
        x: x(row.place),
        y: y(row.value),
        title: colours.length > 0 ? row.series : "",
        lines: [`${along.title}: ${name(row.place)}`, describe(across.title, row.value)],
      }));
  }
  return places.map((place) => ({
    x: x(place),
    reach: places.length > MAX_DOTS && byPlace.get(place)?.some((row) => "anomaly" in row) ? 8 : 0,
    title: name(place),
    lines: (byPlace.get(place) ?? []).flatMap((row) => describeRow(row, layers.length > 1 ? across.title : row.series)),
  }));
}

/** @param {Row} row @param {string | undefined} name */
function describeRow({ value, forecast, low, high, expected }, name) {
  if (typeof value !== "number" && typeof forecast === "number") {
    return [describe("forecast", forecast), `95%: ${formatAmount(low ?? 0)} to ${formatAmount(high ?? 0)}`];
  }
  return [describe(name, value), ...(typeof expected === "number" ? [describe("expected", expected)] : [])];
}

/** @param {string | undefined} name @param {number | null | undefined} value */
function describe(name, value) {
  return `${name ? `${name}: ` : ""}${typeof value === "number" ? formatAmount(value) : "no value"}`;
}

/** Counts get no ticks between whole numbers. @param {Row[]} rows @param {any} scale @param {number} count */
function ticksFor(rows, scale, count) {
  const areWhole = rows.every((row) => Number.isInteger(row.forecast ?? row.value ?? 0));
  return /** @type {number[]} */ (scale.ticks(count)).filter((tick) => !areWhole || Number.isInteger(tick));
}

/** Sets the scale's range, and returns the width of its labels. @param {any} svg @param {Row[]} rows
 * @param {any} scale @param {number} width @param {number} height */
function drawValueAxis(svg, rows, scale, width, height) {
  svg.attr("height", height);
  const ticks = ticksFor(rows, scale.range([height - BOTTOM, TOP]), height / 55);
  const labels = formatTicks(ticks);
  const left = widest(labels) + 8;
  for (const [i, label] of labels.entries()) {
    const y = scale(ticks[i]);
    add(svg, "line", "grid", { x1: left, x2: width - RIGHT, y1: y, y2: y });
    add(svg, "text", "end", { x: left - 6, y }).text(label);
  }
  return left;
}

/** Leaves out each label that would touch the one before it, or the edge. @param {any} svg @param {number[]} xs
 * @param {string[]} labels @param {number} width @param {number} bottom */
function drawBottomLabels(svg, xs, labels, width, bottom) {
  let taken = -Infinity;
  const gap = xs.length > 12 ? 20 : 6;
  // Dates are thinned out evenly, though a month may be a tenth shorter than the mean.
  const areAlike = xs.length > 2 && labels.every((label) => /^\d{4}-/.test(label));
  const spacing = (0.9 * (xs[xs.length - 1] - xs[0])) / (xs.length - 1);
  const stride = areAlike ? Math.ceil((widest(labels.slice(0, 12)) + gap) / spacing) : 1;
  for (const [i, x] of xs.entries()) {
    const label = shorten(labels[i], 160);
    const half = widest([label]) / 2;
    if (i % stride !== 0 || x - half < Math.max(0, taken + gap) || x + half > width) continue;
    add(svg, "line", "grid", { x1: x, x2: x, y1: bottom, y2: bottom + 4 });
    add(svg, "text", "middle", { x, y: bottom + 14 }).text(label);
    taken = x + half;
  }
}

/** @param {any} svg @param {string | undefined} upright @param {string | undefined} level @param {number} width
 * @param {number} bottom */
function drawTitles(svg, upright, level, width, bottom) {
  add(svg, "text", "title", { x: 0, y: 8 }).text(shorten(upright ?? "", width));
  add(svg, "text", "title end", { x: width - RIGHT, y: bottom + 33 }).text(shorten(level ?? "", width - RIGHT));
}

/** @param {any} parent @param {string} tag @param {string} className @param {object} attributes */
function add(parent, tag, className, attributes) {
  const element = parent.append(tag).attr("class", className);
  for (const [name, value] of Object.entries(attributes)) element.attr(name, value);
  return element;
}

/** @param {Row[]} rows @returns {Map<Row["place"], Row[]>} */
function groupByPlace(rows) {
  return d3.group(rows, (/** @type {Row} */ row) => row.place);
}

/** Names periods without the ending that all of them share, such as midnight. @param {Row["place"][]} places */
function placeNamer(places) {
  const endings = [/(?<=^\d{4})-01-01/, /(?<=^\d{4}-\d\d)-01/, /(?<=^\d{4}-\d\d-\d\d)/];
  const ending = endings
    .map(({ source }) => new RegExp(`${source}([T ]00:00(:00)?)?$`))
    .find((one) => places.length > 1 && places.every((place) => one.test(String(place))));
  return (/** @type {Row["place"]} */ place) =>
    typeof place === "number"
      ? String(Number(place.toPrecision(12)))
      : place.replace(ending ?? /^$/, "").replace(/(?<=^\d{4}-\d\d-\d\d)T/, " ");
}

/** @param {string[]} texts */
function widest(texts) {
  return Math.max(0, ...texts.map((text) => pen.measureText(text).width));
}

/** Long names often differ only at their ends, so the middle is cut. @param {string} text @param {number} width */
function shorten(text, width) {
  const letters = [...text];
  let shown = text;
  for (let kept = Math.min(letters.length, 200); kept > 3 && widest([shown]) > width; kept--) {
    shown = `${letters.slice(0, Math.ceil(kept * 0.6)).join("")}…${letters.slice(-Math.floor(kept * 0.4)).join("")}`;
  }
  return shown;
}

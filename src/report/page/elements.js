// The data, and the small parts that the page is made of.
"use strict";
const fleet = JSON.parse(document.getElementById("data").textContent);
fleet.targets.forEach((target, rank) => (target.rank = rank));
const BUCKETS = ["exact", "matched", "weak", "dropped"];

const find = (selector) => document.querySelector(selector);
const text = (place) => fleet.texts[place] ?? "";
const numbers = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const number = (value) => (value == null ? "" : numbers.format(value));
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const total = (target) => (target.buckets ?? []).reduce((sum, weight) => sum + weight, 0);

function percent(share) {
  if (share == null) return "";
  return share > 0 && share < 0.0005 ? "<0.1%" : (100 * share).toFixed(1) + "%";
}

// Strings among the children become text nodes, so no name is ever read as markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child != null) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const hint = (...children) => html("div", { class: "hint" }, children);

// A narrow screen has no row of headings, and shows each cell's own.
const cell = (column, content) => html("td", { class: column.kind ?? "", "data-heading": column.title }, content);
const heading = (column, content = column.title) => html("th", { class: column.kind ?? "", scope: "col" }, content);

// Each night's value as a point in a box, placed by its date. Nights without a value have none.
const days = fleet.nights.map((night) => Date.parse(night.date));
function plot(values, top, { left, right, high, low }) {
  const across = (night) => (days.length > 1 ? (days[night] - days[0]) / (days.at(-1) - days[0]) : 1);
  const point = (value, night) => ({ x: left + across(night) * (right - left), y: low - (value / top) * (low - high), night });
  return values.flatMap((value, night) => (value === null ? [] : [point(value, night)]));
}
const line = (points) => svg("polyline", { points: points.map(({ x, y }) => `${x},${y}`).join(" ") });

function fleetTrend(width) {
  const losses = fleet.nights.map((night) => night.loss);
  const top = Math.ceil(Math.max(0.01, ...losses) * 50) / 50;
  const box = { left: 48, right: width - 6, high: 10, low: 98 };
  const points = plot(losses, top, box);
  const grid = [0, 0.5, 1].map((part) => {
    const y = box.low - part * (box.low - box.high);
    const label = svg("text", { x: box.left - 8, y: y + 4, "text-anchor": "end" }, percent(part * top));
    return [svg("line", { x1: box.left, x2: box.right, y1: y, y2: y }), label];
  });
  const dots = points.map(({ x, y, night }) => {
    const { date, loss, targets, held, missing } = fleet.nights[night];
    const tip = `${date}: ${percent(loss)}; ${held} of ${targets} failed or held, ${missing} missing`;
    return svg("circle", { cx: x, cy: y, r: 3 }, svg("title", {}, tip));
  });
  const first = days.length > 1 ? svg("text", { x: box.left, y: 116 }, fleet.nights[0].date) : null;
  const last = svg("text", { x: box.right, y: 116, "text-anchor": "end" }, fleet.date);
  const about = { viewBox: `0 0 ${width} 120`, role: "img", "aria-label": "The fleet's loss by date" };
  return svg("svg", about, grid, line(points), dots, first, last);
}

function sparkline(target) {
  const points = plot(target.trend, Math.max(100, ...target.trend), { left: 2, right: 87, high: 3, low: 17 });
  const end = points.slice(-1).map(({ x, y }) => svg("circle", { cx: x, cy: y, r: 2 }));
  return points.length ? svg("svg", { viewBox: "0 0 90 20", "aria-hidden": true }, line(points), end) : null;
}

function bar(target) {
  if (!total(target)) return null;
  const shares = target.buckets.map((weight) => weight / total(target));
  const title = BUCKETS.map((bucket, index) => `${percent(shares[index])} ${bucket}`).join(", ");
  const parts = BUCKETS.map((bucket, index) => html("span", { class: bucket, style: `width:${100 * shares[index]}%` }));
  return html("div", { class: "bar", role: "img", title }, parts);
}

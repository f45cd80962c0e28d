"use strict";
const frames = [...document.querySelectorAll(".frame")].map((node) => {
  const [start, samples, depth] = ["start", "samples", "depth"].map((key) => Number(node.dataset[key]));
  return { node, start, end: start + samples, depth, name: node.querySelector("text").textContent.toLowerCase() };
});

// Fills the width with one frame. Its callers stay below it, to zoom out by.
function zoom(into) {
  const percent = (samples) => `${(100 * samples) / (into.end - into.start)}%`;
  for (const { node, start, end } of frames) {
    const [left, right] = [Math.max(start, into.start), Math.min(end, into.end)];
    if (node.classList.toggle("outside", left >= right)) continue;
    node.setAttribute("x", percent(left - into.start));
    node.setAttribute("width", percent(right - left));
  }
}

// By plain text, since names are full of what a regular expression would read otherwise.
function search(typed) {
  const whole = typed.trim().toLowerCase();
  const matching = (text) => (text ? frames.slice(1).filter(({ name }) => name.includes(text)) : []);
  // What is pasted from source code has a parenthesis that the name of a C function lacks.
  const found = matching(whole).length ? matching(whole) : matching(whole.split("(")[0].trim());
  const isFound = new Set(found);
  for (const frame of frames) {
    frame.node.classList.toggle("found", isFound.has(frame));
    frame.node.classList.toggle("passed", found.length > 0 && !isFound.has(frame));
  }
  // A sample counts once, however many of its frames match.
  let [samples, reached] = [0, 0];
  for (const { start, end } of found.sort((one, other) => one.start - other.start)) {
    samples += Math.max(0, end - Math.max(start, reached));
    reached = Math.max(reached, end);
  }
  const share = `${samples} samples, ${((100 * samples) / frames[0].end).toFixed(2)}%`;
  document.getElementById("status").textContent = found.length ? share : whole ? "Nothing matches" : "";
}

for (const frame of frames) frame.node.onclick = () => zoom(frame);
document.querySelector("input").oninput = ({ target }) => search(target.value);

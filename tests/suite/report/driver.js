// What a test's script may use. The page lies in a frame, whose width stands for the screen's.
const notes = [];
let frame, file;
const note = (value) => notes.push(value);
const all = (selector) => [...frame.contentDocument.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((node) => node.textContent);
const rows = (selector) => all(selector).map((row) => [...row.cells].map((cell) => cell.textContent));
const names = () => texts("tr.target button");
const press = (text) => all("button, summary").find((button) => button.textContent.startsWith(text)).click();
const address = () => frame.contentWindow.location.hash;
const enter = (name, value) =>
  Object.assign(all(`[name="${name}"]`)[0], { value }).dispatchEvent(new Event("input", { bubbles: true }));
const follow = (link) =>
  new Promise((done) => {
    frame.contentWindow.addEventListener("hashchange", done);
    link.click();
  });

async function visit(hash, width = 1280) {
  frame?.remove();
  frame = Object.assign(document.createElement("iframe"), { src: file + hash, width, height: 800 });
  await new Promise((done) => (document.body.appendChild(frame).onload = done));
  frame.contentWindow.onerror = (message) => note(`error: ${message}`);
}

async function drive(page, script) {
  file = page;
  await visit("").then(script).catch((error) => note(`error: ${error}`));
  await fetch("/notes", { method: "POST", body: JSON.stringify(notes) });
}

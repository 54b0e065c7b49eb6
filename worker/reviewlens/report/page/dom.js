// Building blocks. Strings only ever become text nodes or attribute values, never markup.

const report = JSON.parse(document.getElementById("data").textContent);
const colours = new Map(report.colours);

const byId = (id) => document.getElementById(id);
const colourOf = (label) => colours.get(label) ?? report.grey;
const count = (number) => number.toLocaleString("en");
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const signed = (value) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;
const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

function shorten(text, length) {
  const characters = [...text];
  return characters.length <= length ? text : `${characters.slice(0, length - 1).join("")}…`;
}

/** An element. An attribute whose value is null is left out. */
function el(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null) element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

function coloured(label, element) {
  element.style.setProperty("--colour", colourOf(label));
  return element;
}

const hint = (...children) => el("p", { class: "hint" }, ...children);
const chip = (label) => coloured(label, el("span", { class: "chip" }, label));
const items = (sentences) => sentences.map((sentence) => el("li", {}, sentence));
const fact = (name, value) => el("div", {}, el("dt", {}, name), el("dd", {}, value));

function mark(label, ...children) {
  return coloured(
    label,
    el("mark", { class: label === "negative" ? label : null, title: label }, ...children),
  );
}

function table(headings, rows) {
  const head = el("tr", {}, ...headings.map((heading) => el("th", { scope: "col" }, heading)));
  const body = rows.map((cells) => el("tr", {}, ...cells.map((cell) => el("td", {}, cell))));
  return el("table", {}, el("thead", {}, head), el("tbody", {}, ...body));
}

/** Fill a select with [value, text] pairs. */
function choices(select, pairs, chosen) {
  select.replaceChildren(...pairs.map(([value, text]) => new Option(shorten(text, 70), value)));
  select.value = chosen;
}

/** A review's text from one code point to another, with its highlights, and `stress` in bold. */
function markedText({ text, highlights }, from = 0, to = Infinity, stress = { start: 0, end: 0 }) {
  const characters = [...text];
  const end = Math.min(to, characters.length);
  const spans = [...highlights, stress];
  const cuts = [...new Set([from, end, ...spans.flatMap((span) => [span.start, span.end])])]
    .filter((cut) => from <= cut && cut <= end)
    .sort((a, b) => a - b);
  const nodes = cuts.slice(0, -1).map((start, index) => {
    const covers = (span) => span.start <= start && start < span.end;
    const words = characters.slice(start, cuts[index + 1]).join("");
    const node = covers(stress) ? el("b", {}, words) : words;
    const highlight = highlights.find(covers);
    return highlight ? mark(highlight.label, node) : node;
  });
  return [from > 0 ? "…" : "", ...nodes, end < characters.length ? "…" : ""];
}

// The page of one review.

const MAX_BARS = 40;
const MAX_BUBBLES = 12;
const BUBBLE_COLUMNS = 4;

function drawReview(review) {
  document.querySelector("#review h1").replaceChildren("Review ", el("bdi", {}, review.id));
  byId("back").href = link({ review: null });
  const facts = Object.entries({
    Label: review.verdict,
    Product: review.product,
    Date: review.date,
    Model: review.model,
    Method: review.method,
  });
  byId("facts").replaceChildren(
    ...facts.filter(([, value]) => value).map(([name, value]) => fact(name, value)),
  );
  byId("text").lang = review.language;
  byId("text").replaceChildren(...markedText(review));
  const marked = new Set(review.highlights.map(({ label }) => label));
  byId("text-legend").replaceChildren(...[...marked].map((label) => mark(label, label)));
  byId("review-summary").replaceChildren(...items(review.summary));

  const explained = byId("explained");
  choices(
    explained,
    review.explanations.map(({ label }, index) => [index, label]),
    0,
  );
  explained.hidden = review.explanations.length < 2;
  explained.onchange = () => drawValues(review.words, review.explanations[explained.value]);
  explained.onchange();
  drawBubbles(review.keywords);
  drawHeatMap(review);
}

const signColour = (value) => report.poles[value > 0 ? 1 : 0];

function drawValues(words, { values, below, above }) {
  const rows = values
    .map((value, index) => ({ value, index, word: words[index] }))
    .sort((a, b) => Math.abs(b.value) - Math.abs(a.value))
    .slice(0, MAX_BARS)
    .sort((a, b) => a.index - b.index);
  const which =
    rows.length < words.length ? `The ${rows.length} strongest of ${count(words.length)} words` : "Each word";
  byId("values-hint").textContent = `${which}, in reading order. Left is ${below}, and right is ${above}.`;
  const reach = 1.45 * Math.max(...rows.map(({ value }) => Math.abs(value)), 0.01);
  chart(byId("values"), {
    description: "The value of each word",
    traces: [
      {
        type: "bar",
        orientation: "h",
        x: rows.map(({ value }) => value),
        y: rows.map((_, row) => row),
        text: rows.map(({ value }) => signed(value)),
        textposition: "outside",
        constraintext: "none",
        textfont: { size: 11 },
        hoverinfo: "text",
        hovertext: rows.map(({ word, value }) => `${literal(word)}: ${signed(value)}`),
        marker: { color: rows.map(({ value }) => signColour(value)) },
      },
    ],
    layout: {
      height: 40 + (rows.length > 24 ? 18 : 24) * rows.length,
      xaxis: { ...AXIS, range: [-reach, reach] },
      yaxis: wordAxis(rows.map(({ word }) => word)),
    },
    asTable: () =>
      table(
        ["Word", "Value"],
        words.map((word, index) => [word, signed(values[index])]),
      ),
  });
}

function drawBubbles(keywords) {
  const rows = keywords.map((each) => [
    keywordLink(each, each.label),
    each.kind,
    chip(each.label),
    each.weight.toFixed(2),
    count(each.times),
    count(each.reviews),
  ]);
  const headings = ["Keyword", "Kind", "Label", "Weight", "Times here", "In reviews"];
  byId("counts").replaceChildren(rows.length ? el("div", { class: "scroll" }, table(headings, rows)) : "");
  if (!rows.length) return clearChart(byId("bubbles"), hint("This review has no keywords."));

  const shown = keywords.slice(0, MAX_BUBBLES);
  const lines = Math.ceil(shown.length / BUBBLE_COLUMNS);
  chart(byId("bubbles"), {
    description: "The review's keywords, sized by weight",
    traces: [
      {
        mode: "markers+text",
        x: shown.map((_, index) => index % BUBBLE_COLUMNS),
        y: shown.map((_, index) => Math.floor(index / BUBBLE_COLUMNS)),
        text: shown.map(({ keyword }) => literal(keyword, 14)),
        textposition: "bottom center",
        hoverinfo: "text",
        hovertext: shown.map(
          ({ keyword, label, weight }) => `${literal(keyword)}: ${literal(label)}, ${weight.toFixed(2)}`,
        ),
        marker: {
          size: shown.map(({ weight }) => 64 * Math.sqrt(weight)),
          color: shown.map(({ label }) => colourOf(label)),
          opacity: 0.85,
        },
      },
    ],
    layout: {
      height: 16 + 104 * lines,
      xaxis: { ...NO_AXIS, range: [-0.5, Math.min(shown.length, BUBBLE_COLUMNS) - 0.5] },
      yaxis: { ...NO_AXIS, range: [lines - 0.4, -0.4] },
    },
    onClick: (index) => go(toKeyword(shown[index], shown[index].label)),
  });
}

// What all charts share.

const INK = "#1b2330";
const AXIS = { gridcolor: "#eceff3", zerolinecolor: "#aab2bd", automargin: true, fixedrange: true };
const NO_AXIS = { visible: false, fixedrange: true };

/** Plotly reads tags and entities in every string, so users' text goes through this first. */
function literal(text, length = 60) {
  return shorten(text.normalize(), length)
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;");
}

/** An axis with a row for each word. Rows are numbered, since a word may occur twice. */
function wordAxis(words) {
  return {
    ...AXIS,
    showgrid: false,
    zeroline: false,
    range: [words.length - 0.5, -0.5],
    tickvals: words.map((_, row) => row),
    ticktext: words.map((word) => literal(word, 22)),
    ticklabelstandoff: 6,
  };
}

function clearChart(figure, ...children) {
  figure.querySelectorAll(".js-plotly-plot").forEach((plot) => Plotly.purge(plot));
  figure.replaceChildren(...children);
}

/** Draw into `figure`. `asTable` gives the same numbers, for keyboards and screen readers. */
function chart(figure, { description, traces, layout, asTable, onClick }) {
  const plot = el("div", { role: "img", "aria-label": description, style: `height: ${layout.height}px` });
  clearChart(figure, el("div", { class: "scroll" }, plot));
  if (asTable) {
    const details = el("details", {}, el("summary", {}, "Show as a table"));
    details.addEventListener(
      "toggle",
      () => details.append(el("div", { class: "scroll short" }, asTable())),
      { once: true },
    );
    figure.append(details);
  }
  const shared = {
    font: { family: getComputedStyle(document.body).fontFamily, size: 13, color: INK },
    margin: { l: 8, r: 8, t: 8, b: 8 },
    hoverlabel: { bgcolor: "#fff", bordercolor: "#aab2bd", font: { color: INK } },
    showlegend: false,
    dragmode: false,
  };
  Plotly.newPlot(
    plot,
    traces,
    { ...shared, ...layout },
    { displayModeBar: false, responsive: true, typesetMath: false },
  );
  if (onClick) plot.on("plotly_click", ({ points }) => onClick(points[0].pointIndex));
}

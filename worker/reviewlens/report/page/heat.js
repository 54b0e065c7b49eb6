// A CNN's backtracked matrix, beside each word's value, and its frequency and weight in the review's group.

const GROUP_SCALE = [
  [0, "#ffffff"],
  [1, "#a3adbb"],
];

function drawHeatMap({ heat, words, explanations: [{ label, values, below, above }] }) {
  byId("heat-section").hidden = !heat;
  if (!heat) return clearChart(byId("heat"));

  const cells = Int8Array.from(atob(heat.cells), (byte) => byte.charCodeAt(0));
  const rows = heat.words.map((_, row) => cells.subarray(row * heat.dimensions, (row + 1) * heat.dimensions));
  const shown = heat.words.map((index) => words[index]);
  const shownValues = heat.words.map((index) => values[index]);
  const diverging = [
    [0, signColour(-1)],
    [0.5, "#ffffff"],
    [1, signColour(1)],
  ];
  const cut =
    shown.length < words.length
      ? ` These are the ${shown.length} strongest of ${count(words.length)} words.`
      : "";
  byId("heat-hint").textContent =
    `A cell is what one dimension of a word adds to the score: blue is ${above}, and orange is ${below}. ` +
    `Frequency counts the reviews labelled ${label} that have the word, and weight is its mean strength in them.${cut}`;

  const column = (position, numbers, format, scale) => ({
    type: "heatmap",
    x: [position - 0.5, position + 0.5],
    z: numbers.map((number) => [number]),
    text: numbers.map((number) => [format(number)]),
    texttemplate: "%{text}",
    textfont: { size: 11, color: INK },
    hoverinfo: "skip",
    showscale: false,
    xgap: 2,
    ygap: 1,
    ...scale,
  });
  const reach = 1.6 * Math.max(...shownValues.map(Math.abs), 0.01); // Pale enough for dark figures.
  chart(byId("heat"), {
    description: "Heat map of words by embedding dimensions",
    traces: [
      column(0, heat.frequency, count, {
        colorscale: GROUP_SCALE,
        zmin: 0,
        zmax: Math.max(...heat.frequency),
      }),
      column(1, heat.weight, (weight) => weight.toFixed(2), { colorscale: GROUP_SCALE, zmin: 0, zmax: 1 }),
      column(2, shownValues, signed, { colorscale: diverging, zmin: -reach, zmax: reach }),
      {
        type: "heatmap",
        xaxis: "x2",
        z: rows.map((row) => Array.from(row, (cell) => cell * heat.step)),
        zmin: -127 * heat.step,
        zmax: 127 * heat.step,
        colorscale: diverging,
        colorbar: {
          thickness: 10,
          lenmode: "pixels",
          len: Math.min(200, 30 + 20 * rows.length),
          y: 1,
          yanchor: "top",
          outlinewidth: 0,
        },
        ygap: 1,
        hovertemplate: "Dimension %{x}: %{z:.4f}<extra></extra>",
      },
    ],
    layout: {
      height: 70 + 20 * rows.length,
      xaxis: {
        ...AXIS,
        domain: [0, 0.2],
        side: "top",
        showgrid: false,
        zeroline: false,
        ticks: "",
        tickvals: [0, 1, 2],
        ticktext: ["Frequency", "Weight", "Value"],
      },
      xaxis2: { ...AXIS, domain: [0.21, 1], side: "top", showgrid: false, zeroline: false },
      yaxis: { ...wordAxis(shown), ticks: "" },
    },
    asTable: () =>
      table(
        ["Word", "Frequency", "Weight", "Value"],
        shown.map((word, row) => [
          word,
          count(heat.frequency[row]),
          heat.weight[row].toFixed(2),
          signed(shownValues[row]),
        ]),
      ),
  });
}

// Labels over time: the first column's share above, and counts below.

const DATE_FORMATS = { day: "%Y-%m-%d", week: "Week of %Y-%m-%d", month: "%b %Y", year: "%Y" };
const PERIOD_DAYS = { day: 1, week: 7, month: 30, year: 365 };
const SHARE_SUPPORT = 5; // A share of fewer reviews than this is noise.

/** What stands in for the chart when no review has a date. */
function drawLabels({ labels, reviews }) {
  byId("timeline-title").textContent = "Reviews by label";
  const most = Math.max(...labels.map(([, number]) => number));
  const rows = labels.map(([label, number]) => [
    label,
    stack([[label, number]], most),
    count(number),
    percent(number / reviews),
  ]);
  const bars = el("div", { class: "scroll short" }, table(["Label", "", "Reviews", "Share"], rows));
  clearChart(byId("timeline"), bars, hint("These reviews have no dates, so there is no chart over time."));
}

function drawTimeline(timeline, followed) {
  const figure = byId("timeline");
  const { period, starts, totals, series, undated } = timeline;
  byId("timeline-title").textContent = `${report.sentiment ? "Sentiment" : "Labels"} by ${period}`;
  const length = PERIOD_DAYS[period] * 24 * 3600 * 1000;
  const bars = series.map(([label, counts]) => ({
    type: "bar",
    name: literal(label ?? "other labels", 30),
    x: starts,
    y: counts,
    width: 0.8 * length,
    marker: { color: colourOf(label) },
  }));
  const counts = new Map(series).get(followed) ?? [];
  const shares = counts.map((number, index) =>
    totals[index] < SHARE_SUPPORT ? null : number / totals[index],
  );
  const hasShares = shares.filter((share) => share !== null).length > 1;
  // A null breaks the line where periods have no reviews.
  const afterGap = (index) => Date.parse(starts[index]) - Date.parse(starts[index - 1]) > 1.5 * length;
  const broken = (column) => column.flatMap((each, index) => (afterGap(index) ? [null, each] : [each]));
  const line = {
    name: `share ${literal(followed, 30)}`,
    x: broken(starts),
    y: broken(shares),
    yaxis: "y2",
    mode: "lines+markers",
    line: { color: INK, width: 1.5 },
    marker: { size: 4 },
    cliponaxis: false,
  };
  const tickformat = period === "week" ? DATE_FORMATS.day : DATE_FORMATS[period];
  const ticks = starts.length <= 6 ? { tickvals: starts, tickformat } : {};
  const shareScale = report.sentiment ? { range: [0, 1], dtick: 0.5 } : { rangemode: "tozero", nticks: 3 };
  chart(figure, {
    description: `Reviews of each label by ${period}`,
    traces: hasShares ? [...bars, line] : bars,
    layout: {
      height: series.length > 3 ? 370 : 290,
      barmode: "stack",
      hovermode: "x unified",
      showlegend: true,
      legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom", traceorder: "normal" },
      xaxis: { ...AXIS, type: "date", hoverformat: DATE_FORMATS[period], ...ticks },
      yaxis: {
        ...AXIS,
        domain: [0, hasShares ? 0.6 : 1],
        tickformat: ",d",
        dtick: Math.max(...totals) < 6 ? 1 : null,
      },
      yaxis2: { ...AXIS, domain: [0.7, 1], ...shareScale, tickformat: ".0%" },
    },
    asTable: () =>
      table(
        [`First day of the ${period}`, "Reviews", ...series.map(([label]) => label ?? "other labels")],
        starts.map((start, index) => [
          start,
          count(totals[index]),
          ...series.map(([, each]) => count(each[index])),
        ]),
      ),
  });
  if (undated) figure.append(hint(`Not shown: ${plural(undated, "review")} with no date.`));
}

// The word-relation graph. Keywords stand on a ring, grouped by label, where no two names can overlap.

const LINKS_A_KEYWORD = 2;

/** Each shown keyword's closest links, by cosine, or else the commonest word would be joined to all. */
function closestLinks(overview, shown) {
  const closeness = ({ a, b, reviews }) => reviews / Math.sqrt(a.reviews * b.reviews);
  const links = overview.links
    .map(([a, b, reviews]) => ({ a: overview.keywords[a], b: overview.keywords[b], reviews }))
    .filter(({ a, b }) => shown.has(a) && shown.has(b))
    .sort((one, other) => closeness(other) - closeness(one));
  const closest = (node) => links.filter(({ a, b }) => a === node || b === node).slice(0, LINKS_A_KEYWORD);
  return [...new Set([...shown].flatMap(closest))].sort((one, other) => other.reviews - one.reviews);
}

function drawGraph(overview, shown) {
  const figure = byId("graph");
  const links = closestLinks(overview, shown);
  if (!links.length) return clearChart(figure, hint("No two of the keywords above share enough reviews."));

  const order = [...colours.keys()];
  const nodes = [...new Set(links.flatMap(({ a, b }) => [a, b]))].sort(
    (a, b) => order.indexOf(mainLabel(a)) - order.indexOf(mainLabel(b)) || a.kind.localeCompare(b.kind),
  );
  const places = new Map(
    nodes.map((node, index) => {
      const angle = (2 * Math.PI * (index + 0.5)) / nodes.length;
      return [node, { x: -Math.sin(angle), y: Math.cos(angle) }];
    }),
  );
  const commonest = Math.max(...nodes.map((node) => node.reviews));
  const strongest = Math.max(...links.map(({ reviews }) => reviews));
  const chords = links.map(({ a, b, reviews }) => {
    const [from, to] = [places.get(a), places.get(b)];
    const labels = new Set([a, b].filter(({ kind }) => kind === "opinion").map(mainLabel));
    const bend = 0.5 - 0.22 * Math.hypot(from.x - to.x, from.y - to.y); // Neighbours keep near the rim.
    return {
      type: "path",
      layer: "below",
      path: `M ${from.x},${from.y} Q ${(from.x + to.x) * bend},${(from.y + to.y) * bend} ${to.x},${to.y}`,
      opacity: 0.25 + (0.35 * reviews) / strongest,
      line: {
        color: labels.size === 1 ? colourOf(...labels) : report.grey,
        width: 1 + (6 * reviews) / strongest,
      },
    };
  });
  const points = [...places.values()];
  const side = ({ x, y }) =>
    `${y > 0.8 ? "top" : y < -0.8 ? "bottom" : "middle"} ${x < -0.05 ? "left" : x > 0.05 ? "right" : "center"}`;
  chart(figure, {
    description: "Keywords, joined where they share reviews",
    traces: [
      {
        mode: "markers+text",
        x: points.map(({ x }) => x),
        y: points.map(({ y }) => y),
        text: nodes.map((node) => literal(node.keyword, 16)),
        textposition: points.map(side),
        hoverinfo: "text",
        hovertext: nodes.map((node) => `${literal(node.keyword)}: ${plural(node.reviews, "review")}`),
        cliponaxis: false,
        marker: {
          color: nodes.map((node) => colourOf(mainLabel(node))),
          size: nodes.map((node) => 8 + 20 * Math.sqrt(node.reviews / commonest)),
          symbol: nodes.map((node) => (node.kind === "topic" ? "square" : "circle")),
          opacity: 1,
        },
      },
    ],
    layout: {
      height: nodes.length > 12 ? 480 : 300,
      shapes: chords,
      xaxis: { ...NO_AXIS, range: [-1.45, 1.45] },
      yaxis: { ...NO_AXIS, range: [-1.2, 1.2] },
    },
    onClick: (index) => go(toKeyword(nodes[index], mainLabel(nodes[index]))),
    asTable: () =>
      table(
        ["Keyword", "Goes with", "Shared reviews"],
        links.map(({ a, b, reviews }) => [keywordLink(a), keywordLink(b), count(reviews)]),
      ),
  });
}

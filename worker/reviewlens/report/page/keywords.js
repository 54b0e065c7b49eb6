// The ranked lists of opinion words and topics. Each is a table of links, so that a keyboard can follow them.

/** The label that most of a keyword's reviews give it. */
const mainLabel = (keyword) => keyword.labels.reduce((most, each) => (each[1] > most[1] ? each : most))[0];

/** The reviews of a keyword, or of an overview, that have a label. */
const reviewsWith = ({ labels }, label) => new Map(labels).get(label) ?? 0;

function keywordLink(keyword, label = mainLabel(keyword)) {
  const chosen = address().keyword === keyword.keyword && address().kind === keyword.kind;
  return el(
    "a",
    { href: link(toKeyword(keyword, label)), "aria-current": chosen || null },
    el("bdi", {}, keyword.keyword),
  );
}

/** A bar of [label, count] parts, as long as their sum is against `longest`. */
function stack(parts, longest) {
  const description = parts.map(([label, number]) => `${label}: ${count(number)}`).join(", ");
  return el(
    "div",
    { class: "stack", role: "img", "aria-label": description, title: description },
    ...parts.map(([label, number]) =>
      coloured(label, el("span", { style: `width: ${(100 * number) / longest}%` })),
    ),
  );
}

/** The first keywords of a ranking that weigh enough. */
function topKeywords(overview, ranking, leastWeight) {
  return ranking
    .map((index) => overview.keywords[index])
    .filter((keyword) => keyword.weight >= leastWeight)
    .slice(0, report.top);
}

/** With a `label`, the bars count the reviews that give a keyword that label. Without, they show every label. */
function keywordTable(heading, keywords, label) {
  if (!keywords.length) return hint("None is frequent enough at this weight.");
  const size = (keyword) => (label === undefined ? keyword.reviews : reviewsWith(keyword, label));
  const rows = keywords.map((keyword) => [
    keywordLink(keyword, label),
    stack(label === undefined ? keyword.labels : [[label, size(keyword)]], size(keywords[0])),
    count(size(keyword)),
    keyword.weight.toFixed(2),
  ]);
  return table([heading, "", "Reviews", "Weight"], rows);
}

function drawKeywords(overview, labels, leastWeight) {
  const rankings = new Map(overview.words);
  const words = labels.map((label) => topKeywords(overview, rankings.get(label) ?? [], leastWeight));
  labels.forEach((label, side) => {
    const list = rankings.has(label)
      ? keywordTable("Word", words[side], label)
      : hint("Only the commonest labels have their words ranked.");
    byId(`${SIDES[side]}-words`).replaceChildren(list);
  });
  const topics = topKeywords(overview, overview.topics, leastWeight);
  byId("topics").replaceChildren(keywordTable("Topic", topics));
  const used = new Set(topics.flatMap((topic) => topic.labels.map(([label]) => label)));
  const named = [...colours.keys()].filter((label) => used.has(label));
  byId("topic-legend").replaceChildren(
    ...named.filter((label) => report.sentiment || colourOf(label) !== report.grey).map(chip),
  );
  drawGraph(overview, new Set([...words.flat(), ...topics]));
}

// The address holds what is shown, so that links, bookmarks and the Back button all work.

const SIDES = ["left", "right"];

const address = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** The present address with some fields changed. A null removes its field. */
function link(changes) {
  const fields = Object.entries({ ...address(), ...changes }).filter(([, value]) => value !== null);
  return `#${new URLSearchParams(fields)}`;
}

function go(changes) {
  location.hash = link(changes);
}

/** The fields that list a keyword's reviews, with those that give it `label` in sight. */
function toKeyword({ keyword, kind }, label) {
  const labels = columnLabels(currentOverview());
  return {
    review: null,
    keyword,
    kind,
    ...(labels.includes(label) ? {} : { [SIDES[labels.length - 1]]: label }),
  };
}

function currentOverview() {
  const { product } = address();
  return report.overviews.find((overview) => overview.product === product) ?? report.overviews[0];
}

/** The labels of the overview's columns: two, unless its reviews all have one class. */
function columnLabels(overview) {
  return overview.columns.map((label, side) => address()[SIDES[side]] ?? label);
}

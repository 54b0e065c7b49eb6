// Shows what the address names, and turns the controls into addresses.

const MAX_TILES = 3;

const leastWeight = () => Number(address().weight) || 0;

function drawOverview() {
  const overview = currentOverview();
  const labels = columnLabels(overview);
  document.querySelector("#overview h1").replaceChildren(el("bdi", {}, overview.name));
  const tiles = overview.labels
    .slice(0, MAX_TILES)
    .map(([label, number]) => fact(chip(label), percent(number / overview.reviews)));
  byId("tiles").replaceChildren(fact("reviews", count(overview.reviews)), ...tiles);
  byId("summary").replaceChildren(...items(overview.summary));
  for (const column of document.querySelectorAll(".second")) column.hidden = labels.length < 2;
  labels.forEach((label, side) => {
    const offered = new Set([...overview.words.map(([each]) => each), ...labels]);
    choices(
      byId(SIDES[side]),
      [...offered].map((each) => [each, `${each} (${count(reviewsWith(overview, each))})`]),
      label,
    );
  });
  byId("weight").value = leastWeight();
  byId("weight-value").value = leastWeight().toFixed(2);
  if (overview.timeline) drawTimeline(overview.timeline, labels[0]);
  else drawLabels(overview);
  drawKeywords(overview, labels, leastWeight());
  drawLists();
}

function toReviews() {
  byId("reviews-title").focus({ preventScroll: true });
  byId("reviews").scrollIntoView();
}

let drawn = {}; // The overview as it was last drawn, which is kept while a review is open.

function show() {
  const { review: id, product, keyword, kind } = address();
  const review = report.reviews.find((each) => each.id === id);
  const focused = document.activeElement;
  if (byId("overview").contains(focused)) drawn.focused = focused;
  byId("overview").hidden = Boolean(review);
  byId("review").hidden = !review;
  byId("product-choice").hidden = Boolean(review) || report.overviews.length < 2;
  byId("product").value = report.overviews.indexOf(currentOverview());
  if (review) {
    drawReview(review);
    document.querySelector("#review h1").focus();
    scrollTo(0, 0);
  } else if (drawn.link === link({ review: null })) {
    dispatchEvent(new Event("resize")); // Hidden charts miss any change of the window's size.
    drawn.focused?.focus();
  } else {
    drawOverview();
    const sameProduct = product === drawn.product;
    if ((keyword !== drawn.keyword || kind !== drawn.kind) && (sameProduct || keyword !== undefined))
      toReviews();
    drawn = { link: link({ review: null }), product, keyword, kind };
  }
}

const overviewChoices = report.overviews.map(({ name, reviews }, index) => [
  index,
  `${shorten(name, 50)} (${count(reviews)})`,
]);
choices(byId("product"), overviewChoices, 0);
byId("notes").replaceChildren(...items(report.notes));
byId("weight").step = report.weight_step;

byId("product").addEventListener("change", ({ target }) => {
  go({ product: report.overviews[target.value].product, keyword: null, kind: null, left: null, right: null });
});
for (const side of SIDES) byId(side).addEventListener("change", ({ target }) => go({ [side]: target.value }));
byId("weight").addEventListener(
  "input",
  ({ target }) => (byId("weight-value").value = target.valueAsNumber.toFixed(2)),
);
byId("weight").addEventListener("change", ({ target }) => location.replace(link({ weight: target.value })));
byId("search").addEventListener("input", drawLists);
byId("overview").addEventListener("click", ({ target }) => target.closest("a[aria-current]") && toReviews());
addEventListener("hashchange", show);
show();

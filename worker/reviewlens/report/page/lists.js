// The two lists of reviews: all of the sample, or those with one keyword.

const PAGE_LENGTH = 8;
const EXCERPT = 220; // Code points.

function drawLists() {
  const overview = currentOverview();
  const { keyword, kind } = address();
  const matches = (each) => each.keyword === keyword && each.kind === kind;
  const total = overview.keywords.find(matches);
  const title =
    keyword === undefined ? ["Reviews"] : [`Reviews with the ${kind} “`, el("bdi", {}, keyword), "”"];
  byId("reviews-title").replaceChildren(...title);
  byId("all-reviews").hidden = keyword === undefined;
  byId("all-reviews").href = link({ keyword: null, kind: null });

  const query = byId("search").value.trim().normalize().toLowerCase();
  const found = ({ review }) => `${review.id}\n${review.text}`.normalize().toLowerCase().includes(query);
  const sample = report.reviews.filter(
    (review) => overview.product === null || review.product === overview.product,
  );
  columnLabels(overview).forEach((label, side) => {
    let cards, number;
    if (keyword === undefined) {
      cards = sample.filter((review) => review.label === label).map((review) => ({ review }));
      number = reviewsWith(overview, label);
    } else {
      const mentions = sample.map((review) => ({ review, stress: review.keywords.find(matches) }));
      const quotes = (total?.quotes ?? []).map((quote) => ({ review: quote, stress: quote, quoted: true }));
      cards = [...mentions, ...quotes].filter(({ stress }) => stress?.label === label);
      cards.sort((a, b) => (b.stress.weight ?? 0) - (a.stress.weight ?? 0));
      number = total && reviewsWith(total, label);
    }
    byId(`${SIDES[side]}-reviews`).replaceChildren(...reviewList(label, cards.filter(found), number));
  });
}

/** `number` is how many such reviews there are in all, if the report knows. */
function reviewList(label, cards, number) {
  const size =
    number === undefined
      ? `${count(cards.length)} in the sample`
      : number === cards.length
        ? plural(number, "review")
        : `${count(cards.length)} listed of ${plural(number, "review")}`;
  const list = el("ul", { class: "cards" });
  const more = el("button", { type: "button" }, "Show more");
  const extend = () => {
    const added = cards.slice(list.children.length, list.children.length + PAGE_LENGTH).map(card);
    list.append(...added);
    more.hidden = list.children.length === cards.length;
    return added;
  };
  more.addEventListener("click", () => extend()[0].querySelector("a")?.focus());
  extend();
  return [el("h3", {}, chip(label)), hint(size), list, more];
}

/** The range of a text to show around a place in it, cut at a space where one is near. */
function excerpt(text, centre) {
  const characters = [...text];
  const toSpace = (at) => at + Math.max(characters.slice(at, at + 20).indexOf(" "), 0);
  const from = centre < EXCERPT * 0.7 ? 0 : toSpace(centre - EXCERPT / 2);
  return [from, from + EXCERPT + 20 > characters.length ? Infinity : toSpace(from + EXCERPT)];
}

function card({ review, stress, quoted }) {
  const [from, to] = excerpt(review.text, (stress ?? review.highlights[0])?.start ?? 0);
  const name = el("bdi", {}, shorten(review.id, 40));
  const facts = [
    review.product && shorten(review.product, 40),
    review.date,
    quoted ? "excerpt only" : review.verdict,
  ];
  return el(
    "li",
    {},
    el("p", { lang: review.language }, ...markedText(review, from, to, stress)),
    hint(
      quoted ? name : el("a", { href: link({ review: review.id }) }, "Review ", name),
      ...facts.filter(Boolean).flatMap((each) => [" · ", el("bdi", {}, each)]),
    ),
  );
}

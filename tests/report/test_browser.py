import pytest
from playwright.sync_api import expect

from reviewlens.explainer import Explainer
from reviewlens.messages import LabelValues, Review
from reviewlens.report.html import render
from reviewlens.settings import ExplainSettings
from tests.report.chromium import CHROMIUM, chromium
from tests.report.results import content_of, random_results, result

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")
expect.set_options(timeout=30_000)

TAG = "<b>x</b>&amp;"
MARKUP = (
    f"👨‍👩‍👧 {TAG} </script><!--<script> <img src=x onerror=alert(1)> $data ${{x}} %{{y}} __proto__\r\n  end"
)


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_report(browser, tmp_path):
    """Fails the test on any script error, refusal by the policy, or request for anything but the file."""
    page, problems = browser.new_page(offline=True), []
    path = tmp_path / "report.html"
    page.on("pageerror", lambda error: problems.append(error.stack))
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("request", lambda r: r.url.startswith((path.as_uri(), "data:")) or problems.append(r.url))

    def open_report(results, **settings):
        path.write_bytes(render(content_of(results, **settings)).encode())
        page.goto(path.as_uri())
        return page

    open_report.problems = problems
    yield open_report
    page.close()
    assert problems == []


def shop():
    kinds = [
        (20, "phone", "positive", "lovely screen", 1.0, "2026-01-05"),
        (12, "phone", "negative", "weak battery", 0.5, "2026-02-05"),
        (6, "case", "positive", "snug fit", 0.9, "2026-02-05"),
    ]
    return [
        result(
            f"{text[0]}{number}",
            text,
            label,
            [
                (word, kind, label, weight)
                for word, kind in zip(text.split(), ("opinion", "topic"), strict=True)
            ],
            product=product,
            day=day,
        )
        for reviews, product, label, text, weight, day in kinds
        for number in range(reviews)
    ]


def hover(page, point):
    """The tooltip of a chart's point. The chart's own layer takes the pointer, so the mouse moves by hand."""
    point.scroll_into_view_if_needed()
    box = point.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    return page.locator(".hoverlayer .hovertext:visible")


def test_the_overview_follows_the_product_the_weight_and_the_keyword(open_report):
    page = open_report(shop(), sample=10)
    expect(page.locator("#tiles dd")).to_have_text(["38", "68.4%", "31.6%"])
    expect(page.locator("#left-words a")).to_have_text(["lovely", "snug"])
    expect(page.locator("#topics a")).to_have_text(["screen", "battery", "fit"])
    expect(page.locator("#timeline .legendtext")).to_have_text(["positive", "negative", "share positive"])
    expect(page.locator("#graph .shapelayer path")).to_have_count(3)
    expect(page.locator("#notes")).to_contain_text("A sample of 10 of the reviews")

    page.get_by_label("Least keyword weight").fill("0.9")
    expect(page.locator("#topics a")).to_have_text(["screen", "fit"])
    expect(page.locator("#graph .shapelayer path")).to_have_count(2)
    page.get_by_label("Least keyword weight").fill("0")

    page.get_by_label("Product").select_option(label="Product phone (32)")
    expect(page.locator("#topics a")).to_have_text(["screen", "battery"])
    expect(hover(page, page.locator("#graph .point").last)).to_have_text("battery: 12 reviews")
    page.mouse.down()
    page.mouse.up()
    expect(page.locator("#reviews-title")).to_have_text("Reviews with the topic “battery”")
    expect(page.locator("#right-reviews")).to_contain_text("listed of 12 reviews")
    expect(page.locator("#right-reviews b").first).to_have_text("battery")
    expect(page.locator("#left-reviews li")).to_have_count(0)


def test_the_keyboard_alone_reaches_a_review_and_comes_back(open_report):
    page = open_report(shop())

    def follow(text):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent").startswith(text):
                return page.keyboard.press("Enter")
        pytest.fail(f"Tab never reaches {text}")

    follow("weak")
    expect(page.locator("#reviews-title")).to_be_focused()
    follow("Show more")
    expect(page.locator("#right-reviews li")).to_have_count(12)
    page.keyboard.press("Enter")
    expect(page.locator("#review h1")).to_be_focused()
    expect(page.locator("#text mark")).to_have_text(["weak"])
    follow("Show as a table")
    expect(page.locator("#values td")).to_have_text(["weak", "−0.50", "battery", "+0.01"])
    page.go_back()
    expect(page.locator("#right-reviews li a").nth(8)).to_be_focused()


def test_markup_stays_text_everywhere(open_report):
    keywords = [(TAG, "opinion", TAG, 1), ("__proto__", "topic", TAG, 1)]
    results = [result(f"{TAG}{n}", MARKUP, TAG, keywords, product=TAG * n, day="2026-01-05") for n in (1, 2)]
    page = open_report(results, title=f"</title>{TAG}")
    expect(page).to_have_title(f"</title>{TAG}")
    expect(page.locator("#timeline .legendtext")).to_have_text([TAG])
    expect(page.locator("#graph .textpoint")).to_have_text([TAG, "__proto__"])
    expect(hover(page, page.locator("#graph .point").first)).to_have_text(f"{TAG}: 2 reviews")
    page.get_by_label("Product").select_option(label=f"Product {TAG} (1)")
    expect(page.locator("#overview h1")).to_have_text(f"Product {TAG}")
    page.locator("#topics a").click()
    expect(page.locator("#reviews-title")).to_contain_text("__proto__")

    page.locator("#left-reviews a").click()
    expect(page.locator("#review h1")).to_have_text(f"Review {TAG}1")
    assert page.locator("#text").text_content() == MARKUP
    expect(page.locator("#text mark")).to_have_text([TAG])
    expect(page.locator("#values .ytick")).to_contain_text([TAG, "</script><!--<script>", "%{y}"])
    expect(hover(page, page.locator("#values .point path").nth(1))).to_have_text(f"{TAG}: +1.00")
    expect(hover(page, page.locator("#bubbles .point").first)).to_have_text(f"{TAG}: {TAG}, 1.00")
    assert page.locator("img").count() == 0 and page.locator("script").count() == 3


def test_the_policy_allows_no_request_and_no_other_script(open_report):
    page = open_report(shop())
    refused = page.evaluate(
        """() => new Promise((resolve) => {
          const refused = [];
          addEventListener("securitypolicyviolation", (event) => {
            if (refused.push(event.effectiveDirective) === 2) resolve(refused.sort());
          });
          fetch("data:,").catch(() => {});
          document.body.append(Object.assign(document.createElement("script"), { text: "ran = true" }));
        })"""
    )
    assert refused == ["connect-src", "script-src-elem"] and page.evaluate("window.ran") is None
    open_report.problems.clear()


def test_a_korean_review_from_the_built_in_cnn_has_its_heat_map(open_report):
    text = "배송이 빠르고 정말 좋아요❤️ 근데 뚜껑이 깨졌어요"
    (explained,) = Explainer(ExplainSettings(device="cpu", threads=1)).explain([Review("리뷰 1", text)])
    page = open_report([explained])
    expect(page.locator("#timeline")).to_contain_text("no dates")
    page.get_by_role("searchbox").fill("없는말")
    expect(page.locator(".cards li")).to_have_count(0)
    page.get_by_role("searchbox").fill("뚜껑")
    page.get_by_role("link", name="Review 리뷰 1").click()
    expect(page.locator("#text")).to_have_text(text)
    expect(page.locator("#text mark")).to_have_text([each.text for each in explained.highlights])
    words = [text[start:end] for start, end in zip(explained.words.start, explained.words.end, strict=True)]
    expect(page.locator("#heat .ytick")).to_have_text(words)
    expect(page.locator("#heat image")).to_have_count(4)


def test_a_class_model_lets_the_reader_choose_classes(open_report):
    labels = [LabelValues("joy", 9, [], [0.5, 0.25]), LabelValues("pride", 1, [], [-0.75, 2])]
    both = result("both", "we won", "joy", labels=labels, score=9)
    page = open_report([both, *random_results(200, 5, labels=["joy", "fear", "anger", "neutral"])])
    expect(page.locator("#timeline-title")).to_have_text("Labels by month")
    page.get_by_label("first column").select_option("joy")
    expect(page.locator("#left-reviews h3")).to_have_text("joy")
    page.get_by_role("link", name="Review both").click()
    page.get_by_label("Label to explain").select_option(label="pride")
    expect(page.locator("#values-hint")).to_contain_text("right is for pride")
    expect(page.locator("#values .bartext")).to_have_text(["−0.75", "+2.00"])
    expect(page.locator("#heat-section")).to_be_hidden()

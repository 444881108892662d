"""Opens the report in headless Chromium, offline."""

import pytest
from playwright.sync_api import expect

from result_builder import HOSTILE, case, measured, not_measured, result, save, sweep
from script_runner import ROOT, run

# Text that leaves its chart or the window, or that lies over other text of its chart.
MISPLACED_TEXT = """() => {
  const faults = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
  for (const svg of document.querySelectorAll("figure:not([hidden]) svg")) {
    const frame = svg.closest("figure").getBoundingClientRect();
    const texts = [...svg.querySelectorAll("text")].filter((t) => t.textContent && t.getAttribute("opacity") != "0");
    texts.forEach((text, index) => {
      const a = text.getBoundingClientRect();
      if (a.left < frame.left || a.right > frame.right || text.textContent.endsWith("…")) faults.push(text.textContent);
      for (const other of texts.slice(0, index)) {
        const b = other.getBoundingClientRect();
        if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
          faults.push(`${text.textContent} over ${other.textContent}`);
      }
    });
  }
  return faults;
}"""
ALL_DRAWN = """() => [...document.querySelectorAll("figure:not([hidden]) .chart")].every((chart) =>
  chart.querySelector("svg .role-mark path") &&
  Math.abs(chart.querySelector("svg").clientWidth - chart.clientWidth) < 9)"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    sizes = [1 << exponent for exponent in range(10, 29)]
    variant = "=1+1<b>/ITEMS:16/WORKGROUP_SIZE:512/subgroup_size:32"
    own = [measured(variant, n, 2e4 + n, passes=[{"name": HOSTILE, "time_ns": n}]) for n in sizes]
    files = save(
        folder,
        a=result(sweep(sizes=sizes) + sweep(element="f32") + own, label=HOSTILE),
        b=result(sweep(2), device="Other GPU"),
        failures=result([], [not_measured("mine", 5, reason=HOSTILE)], device="Broken GPU"),
        verified=result(suite="") | {"verified": [case("lookback", 0)]},
    )
    run("report", *files, "--out", folder / "report.html", "--title", HOSTILE)
    return folder / "report.html"


@pytest.fixture(scope="module")
def reference_report(tmp_path_factory):
    path = tmp_path_factory.mktemp("reference") / "report.html"
    run("report", *sorted(ROOT.glob("results/reference/*-standard.json")), "--out", path)
    return path


@pytest.fixture
def page(browser, report):
    """The drawn page. Any console message, script error or request beyond the file fails the test."""
    with browser.new_context(offline=True, viewport={"width": 1280, "height": 900}) as context:
        page = context.new_page()
        complaints, requests = [], []
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error.message))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report.as_uri())
        page.wait_for_function(ALL_DRAWN)
        yield page
        assert complaints == []
        assert requests == [report.as_uri()]


def test_the_page_opens_with_the_answer_and_a_hostile_label_stays_text(page):
    assert page.title() == HOSTILE
    expect(page.locator("#answer-1 h2")).to_contain_text(f"Other GPU is 2.0× slower than {HOSTILE}")
    expect(page.locator("#not-measured td", has_text=HOSTILE)).to_have_count(1)
    expect(page.locator("#devices .role-legend-label text").first).to_have_text(HOSTILE)
    expect(page.locator("b")).to_have_count(0)


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("viewport", [{"width": 1280, "height": 800}, {"width": 360, "height": 740}], ids=str)
def test_the_first_screen_holds_the_sentence_and_the_whole_chart(browser, reference_report, viewport, scheme):
    with browser.new_context(offline=True, viewport=viewport, color_scheme=scheme) as context:
        page = context.new_page()
        page.goto(reference_report.as_uri())
        expect(page.locator("#answer-1 h2")).to_contain_text("faster than")
        for part in ("#answer-1 h2", "#answer-1 > .panel"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        background = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert (int(background.removeprefix("rgb(").split(",")[0]) < 128) == (scheme == "dark")


def test_charts_follow_the_chosen_workload_and_show_values_on_hover(page):
    gallery = page.locator("#charts .gallery").first
    expect(gallery.locator("figure:visible")).to_have_count(5)
    gallery.locator("select").select_option("f32 add, inclusive, cold")
    expect(gallery.locator("figure:visible")).to_have_count(4)
    throughput = gallery.locator("figure:visible").first
    expect(throughput).to_contain_text("Throughput: f32 add")
    markers = throughput.locator(".mark-symbol.role-mark path")
    expect(markers).to_have_count(15)
    markers.last.hover()
    expect(page.locator("#vg-tooltip-element td.value")).to_contain_text(["blelloch", "2^24", "394 GB/s"])


def test_the_table_filters_and_sorts_by_value(page):
    page.locator("#cases input").fill("other lookback")
    medians = page.locator("#cases tbody tr:visible td:nth-child(5)")
    page.get_by_role("button", name="Median").click()
    expect(medians).to_have_text(["16.0 µs", "24.4 µs", "150 µs"])
    page.get_by_role("button", name="Median").click()
    expect(medians).to_have_text(["150 µs", "24.4 µs", "16.0 µs"])
    page.locator("#cases input").fill("")
    page.get_by_role("button", name="Kernel").click()
    expect(page.locator("#cases tbody tr:last-child td:nth-child(2)")).to_have_text("lookback")


def test_nothing_overlaps_or_is_cut_off_on_a_desktop_or_a_phone(page):
    assert page.evaluate(MISPLACED_TEXT) == []
    page.set_viewport_size({"width": 360, "height": 740})
    page.wait_for_function(ALL_DRAWN)
    assert page.evaluate(MISPLACED_TEXT) == []

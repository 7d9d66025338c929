# /// script
# requires-python = ">=3.11"
# dependencies = ["playwright==1.66.1"]
# ///
"""Open report pages in Chromium at desktop and phone width, and fail on visible defects.

    python xtask/scripts/check_pages.py PAGE.html...
    python xtask/scripts/check_pages.py --self-test

A page fails on any request, console error or horizontal overflow, and on SVG text that is cut off
or overlaps other text. The self-test shows that each kind of failure is detected.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, Route, sync_playwright

VIEWPORT_WIDTHS = {"desktop": 1280, "phone": 360}
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-sync",
]

LAYOUT_CHECK_SCRIPT = """() => {
  const failures = [];
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth)
    failures.push(`overflow: the page is ${root.scrollWidth}px wide`);

  for (const svg of document.querySelectorAll("svg")) {
    const bounds = svg.getBoundingClientRect();
    const location = `in "${svg.getAttribute("aria-label")}"`;
    const texts = [...svg.querySelectorAll("text")].map(text => {
      // A text's box is as tall as its line. Its letters fill about one em, around the middle.
      const box = text.getBBox();
      const em = parseFloat(getComputedStyle(text).fontSize);
      const [start, end] = [[box.x, -em / 2], [box.x + box.width, em / 2]].map(([x, y]) =>
        new DOMPoint(x, box.y + box.height / 2 + y).matrixTransform(text.getScreenCTM()));
      const rect = new DOMRect(start.x, start.y, end.x - start.x, end.y - start.y);
      return { name: `"${text.textContent}"`, box: rect };
    });
    const TOLERANCE = 0.5;
    texts.forEach(({ name, box }, index) => {
      const outside = Math.max(bounds.left - box.left, box.right - bounds.right,
                               bounds.top - box.top, box.bottom - bounds.bottom);
      if (outside > TOLERANCE) failures.push(`cut off: ${name} ${location}`);
      for (const other of texts.slice(0, index)) {
        const overlapX = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
        const overlapY = Math.min(box.bottom, other.box.bottom) - Math.max(box.top, other.box.top);
        if (Math.min(overlapX, overlapY) > TOLERANCE)
          failures.push(`overlap: ${name} and ${other.name} ${location}`);
      }
    });
  }
  return failures;
}"""

# For each kind of failure, a page that has only that kind. The last page has none.
SELF_TEST_PAGES = {
    "request": '<link rel="stylesheet" href="other.css">',
    "console": "<script>console.error('broken')</script>",
    "exception": "<script>throw new Error('broken')</script>",
    "overflow": '<div style="width: 500px">wide on a phone</div>',
    "cut off": '<svg width="60" height="40"><text x="5" y="20">much too long</text></svg>',
    "overlap": '<svg><text x="5" y="20">one</text><text x="15" y="25">two</text></svg>',
    "": '<svg><text x="5" y="20">one</text><text x="5" y="40">two</text></svg>',
}


def find_failures_at_width(browser: Browser, path: Path, width: int) -> list[str]:
    """Return the failures of the page at `path` in a viewport of `width` pixels."""
    url = path.resolve().as_uri()
    failures: list[str] = []

    def block_other_requests(route: Route) -> None:
        if route.request.url == url:
            route.continue_()
        else:
            failures.append(f"request: {route.request.url}")
            route.fulfill(body="")

    with browser.new_page(viewport={"width": width, "height": 800}) as page:
        page.route("**/*", block_other_requests)
        page.on("pageerror", lambda error: failures.append(f"exception: {error}"))
        page.on(
            "console",
            lambda message: (
                failures.append(f"console: {message.text}") if message.type == "error" else None
            ),
        )
        page.goto(url)
        layout_failures: list[str] = page.evaluate(LAYOUT_CHECK_SCRIPT)
    return failures + layout_failures


def find_failures(browser: Browser, path: Path) -> list[str]:
    """Return the failures of the page at `path` at every viewport width."""
    return [
        f"{failure} ({path}, {device})"
        for device, width in VIEWPORT_WIDTHS.items()
        for failure in find_failures_at_width(browser, path, width)
    ]


def run_self_test(browser: Browser) -> list[str]:
    """Return a message for each false negative or false positive of the checks."""
    failures = []
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "page.html")
        for kind, body in SELF_TEST_PAGES.items():
            path.write_text(f"<!doctype html>{body}", encoding="utf-8")
            actual_kinds = {failure.partition(":")[0] for failure in find_failures(browser, path)}
            if actual_kinds != {kind} - {""}:
                failures.append(
                    f"self-test: expected {kind or 'none'}, found {sorted(actual_kinds)}"
                )
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("pages", nargs="*", type=Path, help="HTML files")
    parser.add_argument("--self-test", action="store_true", help="test the checks on known defects")
    arguments = parser.parse_args()
    if not arguments.pages and not arguments.self_test:
        parser.error("pass a page or --self-test")
    for path in arguments.pages:
        if not path.is_file():
            parser.error(f"{path} is not a file")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        parser.error("chromium is not on PATH")

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        failures = run_self_test(browser) if arguments.self_test else []
        failures += [
            failure for path in arguments.pages for failure in find_failures(browser, path)
        ]
    print("\n".join(failures) or "no failures")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

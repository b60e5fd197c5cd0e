"""How much a lesson weighs, and how long its ticks take, in Chromium.

treeschool site DIR --learner
python benchmarks/website.py DIR [LAB]...
"""

from __future__ import annotations

import shutil
import statistics
import sys
import threading
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

from treeschool_grader.authoring.creation import installed_course
from treeschool_grader.course.course_lab import load_lab
from treeschool_grader.site.folder import server_for

WEIGH = """async () => {
    const shown = [...document.images].filter((image) => !image.closest("[hidden]"));
    await Promise.all(shown.map((image) => ((image.loading = "eager"), image.decode())));
    return performance.getEntries().reduce((sum, each) => sum + (each.encodedBodySize ?? 0), 0);
}"""
TICK = """async ([lab, answers]) => {
    for (const [name, text] of answers) {
        localStorage.setItem(`treeschool.1/${lab}/answer_${name}`, JSON.stringify({ text }));
    }
    dispatchEvent(new Event("storage"));
    const times = [];
    for (const button of document.querySelectorAll("[data-part=check]")) {
        const box = button.closest(".box"), start = performance.now();
        button.click();
        do await new Promise((go) => setTimeout(go, 10));
        while (box.querySelector(".result").ariaBusy === "true");
        if (!box.matches(".passed")) throw new Error(box.innerText);
        times.push([(performance.now() - start) / 1000, box.id.replace("box-answer_", "")]);
    }
    return times;
}"""


def visit(playwright: Any, address: str, lab: str) -> tuple[int, list[Any]]:
    """Return a lesson's bytes and its ticks' times, in a new browser with nothing cached."""
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=[offline])
    page = browser.new_page()
    page.goto(f"{address}/labs/{lab}.html")
    page.wait_for_selector("html[data-lab=ready]")
    answers = list(load_lab(installed_course(), lab).exercises.items())
    measured = page.evaluate(WEIGH), page.evaluate(TICK, [lab, answers])
    browser.close()
    return measured


def main(folder: str, *names: str) -> None:
    course, later = installed_course(), []
    with server_for(Path(folder), 0) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for lab in list(map(course.lab_named, names)) or course.labs():
            size, (first, *rest) = visit(playwright, f"http://127.0.0.1:{server.server_port}", lab)
            later += rest
            print(f"{lab:26} {size / 1e6:.2f} MB, first tick {first[0]:.1f} s", flush=True)
        server.shutdown()
    median = statistics.median(seconds for seconds, _ in later)
    slowest = ", ".join(f"{name} {seconds:.1f} s" for seconds, name in sorted(later)[:-5:-1])
    print(f"{len(later)} later ticks: median {median:.2f} s; slowest {slowest}")


if __name__ == "__main__":
    main(*sys.argv[1:])

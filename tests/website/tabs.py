"""A reader's tab in real Chromium or Firefox, and a site of the test's own for it to open."""

import json
import shutil
import threading
from contextlib import contextmanager, suppress

from support import wait_until
from treeschool_grader.site.folder import server_for


@contextmanager
def serving(folder):
    """Yield the address of a plain file server. The site is below its root, as on GitHub Pages."""
    with server_for(folder.parent, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{folder.name}/"
        server.shutdown()


class Tab:
    """What a reader does, in terms of `go`, `js`, `click`, `type`, `choose` and `download`."""

    def wait_for(self, selector):
        wait_until(lambda: self.js("s => !!document.querySelector(s)", selector), 300)

    def text(self, selector):
        return self.js("s => document.querySelector(s).innerText", selector)

    def open_lab(self, address, lab):
        self.go(f"{address}labs/{lab}.html")
        self.wait_for("html[data-lab=ready]")

    def write(self, cell, text):
        self.type(f"#box-{cell} [data-part=editor] :is(.cm-content, textarea)", text)

    def written(self, lab, key):
        """Return a box's record, as the browser has stored it."""
        return json.loads(self.js("k => localStorage.getItem(k)", f"treeschool.1/{lab}/{key}"))

    def press(self, cell, button):
        """Press a box's button, and return what it then shows."""
        self.click(f"#box-{cell} [data-part={button}]")
        return self.result(cell, "scratch-toolbar" if button == "run-scratch" else "toolbar")

    def result(self, cell, toolbar="toolbar"):
        self.wait_for(place := f"#box-{cell} [data-part={toolbar}] + .result[aria-busy=false]")
        return self.text(place)

    def check(self, cell, code):
        self.write(cell, code)
        return self.press(cell, "check")

    def scratch(self, cell, code):
        self.js("s => { document.querySelector(s).open = true }", f"#box-{cell} .scratch")
        self.type(f"#box-{cell} [data-part=scratch] .cm-content", code)
        return self.press(cell, "run-scratch")

    def load(self, path):
        """Load a notebook into the page, and return what the page says of it."""
        self.js("() => document.querySelector('#work-panel .status').replaceChildren()")
        self.choose("[data-part=file]", path)
        ends = ("Loaded", "No answer", "It did not")
        wait_until(lambda: self.text("#work-panel .status").startswith(ends))
        return self.text("#work-panel .status") + self.text("#work-panel .result")

    def put(self, lab, answers):
        """Store these answers, by key, as another tab would."""
        script = """([lab, answers]) => {
            for (const [key, text] of Object.entries(answers)) {
                localStorage.setItem(`treeschool.1/${lab}/${key}`, JSON.stringify({ text }));
            }
            dispatchEvent(new Event("storage"));
        }"""
        self.js(script, [lab, answers])

    def check_at_once(self, cell):
        """Check a box without scrolling to it, and return all that it says, folded clues too."""
        script = """async (cell) => {
            document.querySelector(`#box-${cell} [data-part=check]`).click();
            const result = document.querySelector(`#box-${cell} .result`);
            do await new Promise((go) => setTimeout(go, 20)); while (result.ariaBusy === "true");
            return result.textContent;
        }"""
        return self.js(script, cell)


class ChromiumTab(Tab):
    def __init__(self, page):
        self.page = page

    def go(self, address):
        self.page.goto(address)

    def js(self, function, argument=None):
        return self.page.evaluate(function, argument)

    def click(self, selector):
        self.page.locator(selector).first.click()

    def type(self, selector, text):
        self.page.locator(selector).first.focus()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(text)

    def choose(self, selector, path):
        self.page.locator(selector).set_input_files(path)

    def download(self, selector):
        with self.page.expect_download() as download:
            self.click(selector)
        return download.value.path().read_bytes()


class FirefoxTab(Tab):
    """Playwright drives only a Firefox of its own making, so this one is driven by Selenium."""

    def __init__(self, folder):
        from selenium import webdriver

        self._downloads = folder
        options = webdriver.FirefoxOptions()
        options.binary_location = shutil.which("firefox") or shutil.which("firefox-esr")
        options.add_argument("--headless")
        options.set_preference("network.dns.disabled", True)
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.dir", str(folder))
        driver = shutil.which("geckodriver")
        assert driver, "Install Firefox and geckodriver."
        self.driver = webdriver.Firefox(options, webdriver.FirefoxService(driver))
        self.driver.set_window_size(1200, 1000)
        self.driver.set_script_timeout(300)

    def _find(self, selector):
        how = "{ block: 'center', behavior: 'instant' }"
        self.js(f"s => document.querySelector(s).scrollIntoView({how})", selector)
        return self.driver.find_element("css selector", selector)

    def go(self, address):
        self.driver.get(address)

    def js(self, function, argument=None):
        return self.driver.execute_script(f"return ({function})(arguments[0])", argument)

    def click(self, selector):
        self._find(selector).click()

    def type(self, selector, text):
        from selenium.webdriver import Keys

        field = self._find(selector)
        field.send_keys(Keys.CONTROL, "a")
        if field.tag_name != "div":
            field.send_keys(text)
            return
        # Typed code would be indented twice, so it is pasted.
        paste = """text => {
            const event = new ClipboardEvent("paste", { bubbles: true, cancelable: true });
            Object.defineProperty(event, "clipboardData", { value: { getData: () => text } });
            document.activeElement.dispatchEvent(event);
        }"""
        self.js(paste, text)

    def choose(self, selector, path):
        self.driver.find_element("css selector", selector).send_keys(str(path))

    def download(self, selector):
        lab = self.js("() => JSON.parse(document.getElementById('lab-setup').textContent).name")
        file = self._downloads / f"{lab}.ipynb"
        self.click(selector)

        def finished():
            # Firefox writes under a random name, and then moves that file over an empty one.
            with suppress(FileNotFoundError):
                return list(self._downloads.iterdir()) == [file] and file.stat().st_size

        wait_until(finished)
        content = file.read_bytes()
        file.unlink()
        return content

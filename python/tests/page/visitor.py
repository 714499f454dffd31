"""What a user does on the page."""

import time
from itertools import count

import pandas as pd

WIDTH = 340
# Only a failing test waits this long.
PATIENCE_SECONDS = 40
# How browsers name a file that they are still writing.
UNFINISHED = [".*", "*.crdownload", "*.part"]
SUFFIXES = {
    "#download": ".csv",
    "#download-xlsx": ".xlsx",
    "#report": ".html",
    "#public-report": ".html",
    "#download-model": ".zip",
}
MARKUP = '=1+1 <img src=x onerror="window.ran=1"><script>window.ran=1</script> 🌹 pinche idiota'


def table(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


def read(path):
    """A download, with every cell as it is written."""
    reader = pd.read_excel if path.suffix == ".xlsx" else pd.read_csv
    return reader(path, dtype=str, keep_default_na=False)


class Visitor:
    """At a phone's width. A script's error, a blocked resource, an outside request or a
    download that the test did not take fails the test."""

    def __init__(self, browser, url, downloads, folder, locale="es-MX", script=""):
        self.downloads, self.folder, self.faults, self.numbers = downloads, folder, [], count()
        self.page = page = browser.new_page(locale=locale, viewport={"width": WIDTH, "height": 700})
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("console", lambda line: "Policy" in line.text and self.faults.append(line.text))
        page.on("request", lambda sent: url in sent.url or self.faults.append(sent.url))
        page.on("dialog", lambda dialog: dialog.accept())
        if script:
            page.add_init_script(script)
        page.goto(url)
        page.wait_for_selector("#post:focus, #key:focus")

    def leave(self):
        overflows, ran = self.page.evaluate(
            f"[document.documentElement.scrollWidth > {WIDTH}, window.ran ?? null]"
        )
        unasked = list(self.downloads.iterdir())
        self.page.context.close()
        for path in unasked:
            path.unlink(missing_ok=True)
        assert (overflows, ran, self.faults, unasked) == (False, None, [], [])

    def see(self, selector, text=""):
        self.page.locator(selector, has_text=text).first.wait_for()

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def offer(self, name, content):
        content = content.encode() if isinstance(content, str) else content
        (path := self.folder / name).write_bytes(content)
        self.page.set_input_files("#file", path)

    def open(self, name, content):
        self.offer(name, content)
        self.see(f"#review-title:text-is('{name}')")

    def reopen(self, path):
        self.open(path.name, path.read_bytes())

    def label(self, place, caption):
        post = self.page.locator("#rows li").nth(place)
        post.get_by_role("button", name=caption, exact=True).click()

    def reload(self):
        """A read of the browser's store ends only after the writes that came before it."""
        self.page.evaluate("import('/storage.js').then((it) => it.keptUploads()).then(() => null)")
        self.page.reload()

    def wait_until(self, is_so):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not is_so():
            assert time.monotonic() < deadline, self.texts("#warning-text")
            self.page.wait_for_timeout(20)

    def saved(self, suffix=".csv"):
        """The one file that the browser is saving. Playwright hears of none from Firefox."""

        def is_whole():
            paths = list(self.downloads.iterdir())
            is_finished = len(paths) == 1 and not any(map(paths[0].match, UNFINISHED))
            return is_finished and paths[0].stat().st_size > 0

        self.wait_until(is_whole)
        [path] = self.downloads.iterdir()
        return path.rename(self.folder / f"download-{next(self.numbers)}{suffix}")

    def download(self, button="#download"):
        self.page.click(button)
        return self.saved(SUFFIXES[button])

    def is_in_view(self, selector):
        return self.page.locator(selector).first.evaluate(
            """(part) => {
                const { left, top, height } = part.getClientRects()[0];
                return part.contains(document.elementFromPoint(left + 2, top + height / 2));
            }"""
        )

    def hold(self, pattern):
        """The requests that match, which wait until the test lets each go on."""
        held = []
        self.page.route(pattern, lambda route: held.append(route))
        return held

    def release(self, pattern, held):
        self.wait_until(lambda: held)
        held.pop().continue_()
        self.page.unroute(pattern)

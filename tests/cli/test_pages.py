"""The pages of `coll explain` and `coll compare`, in a browser."""
import xml.etree.ElementTree as ElementTree

from browser import Browser
from support import ReplayTest, cluster, platform_xml

LEFT_ARROW = "\ue012"
SHOWN = ".frame:not([hidden])"


class Pages(ReplayTest):
    def open_report(self, *arguments):
        done = self.rehearse("coll", *arguments, "--report", "page.html", "--report", "picture.svg")
        self.assertEqual(done.returncode, 0, done.stderr)
        ElementTree.parse(self.folder / "picture.svg")
        browser = Browser(self)
        browser.open(self.folder / "page.html")
        return browser

    def test_stepping_through_recursive_halving_on_6_ranks(self):
        browser = self.open_report("explain", "reduce_scatter", "recursive-halving", "-n", 6)
        self.assertEqual(browser.text("#where"), "Start")
        rounds = [
            ["0 to 1", "2 to 3"],
            ["1 to 4", "3 to 5", "4 to 1", "5 to 3"],
            ["1 to 3", "3 to 1", "4 to 5", "5 to 4"],
            ["1 to 0", "3 to 2"],
        ]
        arrows = f"[...document.querySelectorAll('{SHOWN} .message title')].map(t => t.textContent.split(':')[0])"
        for number, expected in enumerate(rounds, 1):
            browser.click("#next")
            self.assertEqual((browser.text("#where"), browser.evaluate(arrows)), (f"Round {number} of 4", expected))
            self.assertEqual("Extra" in browser.text(SHOWN), number in (1, 4))
        browser.click(f"{SHOWN} summary")
        self.assertIn("Rank 2 holds block 2 of ranks 0-5", browser.text(SHOWN))
        browser.press(LEFT_ARROW)
        browser.click("#back")
        self.assertEqual(browser.text("#where"), "Round 2 of 4")
        browser.click("#play")
        browser.wait_until("document.getElementById('next').disabled")
        self.assertEqual((browser.text("#where"), browser.text("#play")), ("Round 4 of 4", "Play"))
        self.assertTrue(browser.evaluate("save.href.startsWith('data:image/svg+xml,%3Csvg')"))
        self.assertEqual(browser.evaluate("performance.getEntriesByType('resource').length"), 0)
        self.assertEqual(browser.errors(), [])

    def test_a_comparison_marks_its_winners_and_keeps_names_as_text(self):
        name = self.write("<img src=x onerror=alert(1)>'&.xml", platform_xml(cluster(8)))
        browser = self.open_report("compare", "bcast", "binomial", "scatter-ring", "-n", 8, "--platform", name)
        self.assertIn(name, browser.text("svg"))
        self.assertRegex(browser.text("svg"), "scatter-ring from .*KiB")
        self.assertEqual(browser.evaluate("document.querySelectorAll('.fastest').length"), 12)
        self.assertEqual((browser.evaluate("document.images.length"), browser.errors()), (0, []))

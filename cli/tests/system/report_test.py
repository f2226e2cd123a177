"""The report, in headless Chromium, opened as files."""

import html
import re

from harness import *

HOSTILE = """<script>document.title="broken"</script><img src=x>"'&amp;</pre>"""

# Uses the pages as a reader would, in frames of two widths, and prints what it saw.
DRIVER = """<!doctype html><body><script type="module">
const open = (page, width) => new Promise((loaded) => {
  const frame = Object.assign(document.createElement("iframe"), {src: `out/report/${page}`, width});
  frame.onload = () => loaded(frame.contentDocument);
  document.body.append(frame);
});
const texts = (page, selector) =>
  [...page.querySelectorAll(selector)].filter((node) => node.offsetParent).map((node) => node.textContent);
const index = await open("index.html", 1300);
const listed = () => texts(index, "#list li code").join(" ");
const filter = (name, value) => {
  const form = index.getElementById("filters");
  form.elements[name].value = value;
  form.dispatchEvent(new Event("input"));
  return listed();
};
const seen = {all: listed(), crashes: filter("verdict", "crash"), none: filter("q", "nothing such")};
seen.shared = texts(await open("index.html#status=fixed", 1300), "#list li code");
const pages = [index, await open("findings/a1.html", 1300)];
pages.push(await open("index.html", 360), await open("findings/a1.html", 360));
const panes = (page) => [...page.querySelectorAll(".panes figure")].map((pane) => pane.offsetTop);
Object.assign(seen, {
  title: texts(pages[1], "h1"),
  marked: texts(pages[1], "mark").map((line) => line.trim()),
  gpu: texts(pages[1], "td b:only-child").pop(),
  sideBySide: [pages[1], pages[3]].map((page) => new Set(panes(page)).size === 1),
  heat: texts(pages[2], ".heat td"),
  charts: pages[2].querySelectorAll(".chart polyline").length,
  injected: pages.map((page) => page.querySelectorAll("body script, img").length),
  overflows: pages.map(({documentElement: root}) => root.scrollWidth > root.clientWidth),
});
document.body.textContent = JSON.stringify(seen);
</script>"""


class Report(SystemTest):
    def write(self, name, contents):
        (self.out / name).parent.mkdir(parents=True, exist_ok=True)
        (self.out / name).write_text(contents if isinstance(contents, str) else json.dumps(contents))

    def write_campaign(self):
        self.write("campaign.json", {"format": "addrfuzz campaign", "version": 1})
        texts = dict.fromkeys("title signature llc mcpu version pass rule description".split(), HOSTILE)
        for id, verdict in ("a1", "miscompile"), ("a2", "crash"), ("a3", "miscompile"):
            record = {"verdict": verdict, "cause": id, "access": "%v = load i8, ptr %p, align 1"}
            self.write(f"findings/{id}/finding.json", {**texts, **record, "listing_line": 2})
            self.write(f"findings/{id}/case.ll", f"; {HOSTILE}\n  %v = load i8, ptr %p, align 1, !a !0\n")
            self.write(f"findings/{id}/listing.s", f"{HOSTILE}:\n  flat_load_u8 v0, v[0:1]\n  s_endpgm\n")
        self.write("findings/a3/retry.json", {"state": "fixed", "llc": HOSTILE})
        self.write("findings/a1/gpu-0.json", {"verdict": "flaky", "device": HOSTILE, "detail": HOSTILE})
        tally = {"modes": {"gfx9": {"ds vaddr": 12345}}, "inconclusive_reasons": {HOSTILE: 1}}
        self.write("runs/01.json", {"host": HOSTILE, "seconds": 60, "tally": tally})

    def test_the_pages_work_and_text_stays_text(self):
        self.need_programs("chromium")
        self.write_campaign()
        self.call(ADDRFUZZ, "report", self.out)
        for page in (self.out / "report").rglob("*.*"):
            self.assertNotRegex(page.read_text(), r"https?:|//\w+\.\w+/")

        (self.folder / "driver.html").write_text(DRIVER)
        dumped = self.call(
            "chromium",
            *"""--headless --disable-gpu --disable-quic --no-first-run --disable-sync
                --disable-background-networking --disable-component-update
                --allow-file-access-from-files --virtual-time-budget=20000 --dump-dom""".split(),
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
            f"--user-data-dir={self.folder / 'profile'}",
            (self.folder / "driver.html").as_uri(),
        )
        self.maxDiff = None
        self.assertEqual(
            json.loads(html.unescape(re.search(r"(?s)<body>(.*)</body>", dumped.stdout)[1])),
            {
                "all": "a1 a2 a3",
                "crashes": "a2",
                "none": "",
                "shared": ["a3"],
                "title": [HOSTILE],
                "marked": ["%v = load i8, ptr %p, align 1, !a !0", "flat_load_u8 v0, v[0:1]"],
                "gpu": "flaky",
                "sideBySide": [True, False],
                "heat": ["12k"],
                "charts": 3,
                "injected": [0] * 4,
                "overflows": [False] * 4,
            },
        )

"""Reads an export back as its tool would, with Python's own parsers, and prints it as JSON."""

import csv
import json
import re
import sys
import xml.etree.ElementTree as ET
import zipfile
from html.parser import HTMLParser


class Page(HTMLParser):
    """What a browser shows of some HTML: its preformatted blocks, and the rest of its text."""

    def __init__(self, html):
        super().__init__()
        self.blocks, self.prose, self.in_block = [], "", False
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        assert tag in {"p", "pre", "code", "em", "br", "div"}, f"<{tag}> became markup"
        if tag == "pre":
            self.blocks.append("")
            self.in_block = True

    def handle_endtag(self, tag):
        if tag == "pre":
            self.in_block = False

    def handle_data(self, data):
        if self.in_block:
            self.blocks[-1] += data
        else:
            self.prose += data


def question(name, html, options, explanation, tags):
    """`options` are pairs of HTML and whether it is right."""
    shown = [("".join(Page(text).blocks) or Page(text).prose, right) for text, right in options]
    return {
        "name": name,
        "asked": "\n".join(Page(html).blocks),
        "right": [text for text, right in shown if right],
        "wrong": [text for text, right in shown if not right],
        "explanation": Page(explanation).prose,
        "tags": tags,
    }


def moodle(path):
    for one in ET.parse(path).findall("question[@type='multichoice']"):
        yield question(
            one.findtext("name/text"),
            one.findtext("questiontext/text"),
            [(a.findtext("text"), a.get("fraction") == "100") for a in one.findall("answer")],
            one.findtext("generalfeedback/text"),
            [tag.text for tag in one.findall("tags/tag/text")],
        )


def qti(path):
    package = zipfile.ZipFile(path)
    manifest = ET.fromstring(package.read("imsmanifest.xml"))
    for file in manifest.findall(".//{*}file"):
        ET.fromstring(package.read(file.get("href")))
    quiz = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href")
    for item in ET.fromstring(package.read(quiz)).findall("{*}assessment/{*}section/{*}item"):
        right = item.findtext(".//{*}varequal")
        labels = item.findall(".//{*}render_choice/{*}response_label")
        yield question(
            item.get("title"),
            item.findtext("{*}presentation/{*}material/{*}mattext"),
            [(label.findtext(".//{*}mattext"), label.get("ident") == right) for label in labels],
            item.findtext("{*}itemfeedback//{*}mattext", ""),
            [],
        )


def gift(path):
    def plain(text):
        return re.sub(r"\\(.)", lambda m: "\n" if m[1] == "n" else m[1], text.strip())

    text = r"(?:\\[\\#=~{}:n]|[^\\#=~{}:])*"
    shape = rf"//(.*)\n::({text})::\[html\]({text})\{{\s*((?:[=~]{text})+)(?:####({text}))?\}}"
    with open(path, encoding="utf-8") as file:
        category, *parts = re.split(r"\n\s*\n", file.read().strip())
    assert category.startswith("$CATEGORY: ")
    for part in parts:
        comment, name, html, answers, explanation = re.fullmatch(shape, part).groups("")
        marked = re.findall(rf"([=~])({text})", answers)
        options = [(plain(answer), mark == "=") for mark, answer in marked]
        tags = re.findall(r"\[tag:(.*?)\]", comment)
        yield question(plain(name), plain(html), options, plain(explanation), tags)


def anki(path):
    with open(path, encoding="utf-8", newline="") as file:
        lines = file.readlines()
    assert lines[:2] == ["#separator:Tab\n", "#html:true\n"]
    while lines[0].startswith("#"):
        del lines[0]
    for front, back, tags in csv.reader(lines, delimiter="\t"):
        assert "[sound:" not in front + back
        answer, rest = re.split(r"(?<=</pre>)|(?<=</em>)", back, maxsplit=1)
        yield question(None, front, [(answer, True)], rest, tags.split())


def kahoot(path):
    book = zipfile.ZipFile(path)
    strings = [si.findtext("{*}t") for si in ET.fromstring(book.read("xl/sharedStrings.xml"))]
    sheet = ET.fromstring(book.read("xl/worksheets/sheet1.xml"))
    assert sheet.find(".//{*}f") is None, "text became a formula"
    for row in sheet.findall(".//{*}row"):
        cells = {}
        for cell in row:
            value = cell.findtext("{*}v")
            cells[cell.get("r")[0]] = strings[int(value)] if cell.get("t") == "s" else value
        if int(row.get("r")) == 8:
            assert cells["B"] == "Question"
        if int(row.get("r")) > 8:
            options = [cells[column] for column in "CDEF"]
            assert len(cells["B"]) <= 95 and max(map(len, options)) <= 60
            assert int(cells["G"]) in {5, 10, 20, 30, 60, 90, 120, 240}
            right = options.pop(int(cells["H"]) - 1)
            asked = cells["B"].replace("What does this print?\n", "").replace("Input:\n", "")
            yield {"asked": asked, "right": [right], "wrong": options}


READERS = {reader.__name__: reader for reader in (moodle, qti, gift, anki, kahoot)}
print(json.dumps(list(READERS[sys.argv[1]](sys.argv[2]))))

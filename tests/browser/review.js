// An instructor reads a class's report, then decides everything that waits at the desk.

import assert from "node:assert/strict";
import { look, PHONE, sees } from "./classroom.js";
import { Course } from "./course.js";

const WIDE = { viewport: { width: 1400, height: 850 } };
const MARKUP = "<img src=x onerror=alert(1)>";

const ASSIGNMENT = `name: Bar chart
run: python3 chart.py
tests:
  - {id: total, name: Adds the sales, points: 6, dialogue: "Sales: <<3 4 5>>\\n...\\nTotal: 12"}
  - {id: style, name: Style, points: 3, manual: true}
  - {id: chart, name: The chart, points: 1, manual: true, dialogue: "Sales: <<3 4 5>>\\n..."}
rubric:
  - {id: design, name: Design, person: Is the work divided well?, levels: [Good, Fair, Poor]}
`;
const RIGHT = `# Draws the sales.
sales = [int(word) for word in input("Sales: ").split()]
bars = [f'<rect y="{30 * row}" width="{40 * sale}" height="24" fill="teal"/>' for row, sale in enumerate(sales)]
with open("chart.svg", "w") as chart:
    chart.write(f'<svg xmlns="http://www.w3.org/2000/svg" width="220" height="84">{"".join(bars)}</svg>')
print("Total:", sum(sales))
`;
const PROGRAMS = {
  s1: RIGHT,
  s2: RIGHT.replace("sum(sales)", "sum(sales[1:])"),
  s3: RIGHT.replace("sum(sales)", "sum(sales) - sales[0]"),
  s4: `import seaborn_extras\n${RIGHT}`,
  s5: `import seaborn_extras\n${RIGHT}\nprint()`,
  s9: `input("Ready? ")\n${RIGHT}`,
  s10: `for line in range(40):\n    print("Line", line)\n${RIGHT}`.replace("sum(sales)", JSON.stringify(MARKUP)),
  [`z${MARKUP}`]: `# ${MARKUP}\n${RIGHT}`,
};

const course = new Course();
const grade = (id) => course.read("out/grades.csv").split("\n").find((row) => row.startsWith(`${id},`)).split(",")[3];

async function lookAtEachWay(page, name) {
  for (const [shape, { viewport }] of Object.entries({ narrow: PHONE, wide: WIDE })) {
    await page.setViewportSize(viewport);
    for (const colorScheme of ["dark", "light"]) {
      await page.emulateMedia({ colorScheme });
      await look(page, `${name}-${shape}-${colorScheme}`);
    }
  }
  assert.equal(await page.locator('img[src="x"]').count(), 0, "a student's text became markup");
}

async function readReport() {
  const page = await course.device(WIDE);
  await page.goto(course.report());
  await sees(page, "8 need a person’s look");
  assert.deepEqual(await page.locator(".cause").first().locator(".who a").allTextContents(), ["s2", "s3"]);
  await lookAtEachWay(page, "report");

  const names = async () => (await page.locator(".student:visible .name").allTextContents()).map((it) => it.split(" ")[0]);
  assert.deepEqual((await names()).slice(4, 7), ["s5", "s9", "s10"]);
  await page.selectOption("#filter", "copy");
  assert.equal((await names()).length, 2);
  await page.selectOption("#filter", "");
  await page.fill("#search", "s10");
  assert.deepEqual(await names(), ["s10"]);
  await page.click(".student:visible > summary");
  await page.getByText("earlier lines").filter({ visible: true }).first().click();
  await sees(page, "Line 0");
  assert.equal(await page.locator(".student[open] .screen").count(), 2, "a manual test lost its screen");
  await lookAtEachWay(page, "report-student");
  await page.getByText("Back to the list").filter({ visible: true }).click();
  assert.equal(await page.locator(".student[open]").count(), 0);
  await page.close();
}

/** Does `action`, and waits until the server has answered its decision. */
async function decide(page, action) {
  const [response] = await Promise.all([page.waitForResponse(/api\/decisions/), action()]);
  return response.status();
}

const type = (page, text, key = "Enter") => decide(page, () => page.keyboard.type(text).then(() => page.keyboard.press(key)));

async function markByKeyboard(page) {
  await sees(page, "seaborn_extras");
  await lookAtEachWay(page, "desk-review");
  await page.getByRole("button", { name: "Let all 2 stand" }).click();

  await sees(page, "Points, 0 to 3, for Style");
  await page.locator("#code .comment").getByText("# Draws the sales.").waitFor();
  await page.keyboard.type("2,5");
  await page.keyboard.press("Tab");
  await type(page, "Name the width.");
  assert.equal(await page.inputValue("#student"), "s2");
  await page.keyboard.press("Alt+1");
  await lookAtEachWay(page, "desk-style");
  await type(page, "1");
  assert.match(course.read("out/feedback/s2.txt"), /Name the width\./);

  await decide(page, () => page.keyboard.press("Alt+z"));
  assert.doesNotMatch(course.read("out/feedback/s2.txt"), /Name the width\./);
  await page.waitForFunction(() => document.querySelector("#student").value === "s2");
  await type(page, "3", "Shift+Enter");

  await sees(page, "Points, 0 to 1, for The chart");
  await page.waitForFunction(() => document.querySelector("#results .picture img")?.naturalWidth === 220);
  await lookAtEachWay(page, "desk-picture");
  await type(page, "1", "Shift+Enter");
  await sees(page, "Is the work divided well?");
  await type(page, "2", "Shift+Enter");
  await sees(page, "0 of 8 wait for a person");
  assert.deepEqual(["s1", "s2", "s4"].map(grade), ["9.5", "4", "4"]);
  assert.match(course.read("out/feedback/s3.txt"), /Design: Fair/);
}

async function open(page, id) {
  await page.fill("#search", id);
  await page.press("#search", "Enter");
}

async function playAndRegrade(page) {
  await open(page, "s9");
  await page.keyboard.press("Alt+p");
  await page.click("#start");
  await page.locator("#screen").getByText("Ready?").waitFor();
  for (const line of ["yes", "20 22"]) {
    await page.fill("#line", line);
    await page.press("#line", "Enter");
  }
  await sees(page, "Total: 42");
  await sees(page, "exit code 0");
  await page.click("#add-reply");
  await page.getByLabel("When the prompt matches").fill("Ready");
  await lookAtEachWay(page, "desk-play");
  assert.equal(grade("s9"), "4");
  await page.click("#regrade");
  await sees(page, "Graded again");
  assert.deepEqual(["s9", "s1"].map(grade), ["10", "9.5"]);

  await open(page, "onerror");
  await page.keyboard.press("Alt+c");
  await page.locator("#code").getByText(`# ${MARKUP}`).waitFor();
  assert.equal(await page.locator('img[src="x"]').count(), 0);
}

async function useSecondTab(page, link) {
  const other = await course.device(WIDE);
  await other.goto(link);
  await sees(other, "Nothing waits for a person.");
  for (const tab of [page, other]) await open(tab, "s3");
  await other.keyboard.type("7");
  await type(page, "8");
  await page.locator("#standing").getByText("8/10").waitFor();
  await other.locator("#standing").getByText("8/10").waitFor();
  assert.equal(await type(other, ""), 409);
  await sees(other, "decided elsewhere");
  assert.equal(grade("s3"), "8");
  await other.close();
}

async function checkNewWork() {
  await course.killServer();
  course.write("class/s2/chart.py", `${RIGHT}print(end="")`);
  course.grade();
  assert.deepEqual(["s1", "s2", "s3"].map(grade), ["9.5", "", "8"]);
  const page = await course.device(WIDE);
  await page.goto(await course.startServer());
  await sees(page, "New work was handed in");
  await sees(page, "Extension until");
  await lookAtEachWay(page, "desk-new-work");
  await decide(page, () => page.getByRole("button", { name: "The marks hold" }).click());
  assert.equal(grade("s2"), "10");
}

try {
  course.write("lab/assignment.yaml", ASSIGNMENT);
  for (const [id, program] of Object.entries(PROGRAMS)) course.write(`class/${id}/chart.py`, program);
  course.grade();
  await readReport();
  const link = await course.startServer();
  const page = await course.device(WIDE);
  await page.goto(link);
  await markByKeyboard(page);
  await playAndRegrade(page);
  await useSecondTab(page, link);
  await page.close();
  await checkNewWork();
  assert.deepEqual(course.faults, []);
} finally {
  await course.close();
}

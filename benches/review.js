// Times both pages in headless Chromium, for a class of 1,000 that already has a mark and a comment
// each. It needs Chromium and `npm ci`.

import { Course } from "../tests/browser/course.js";

process.env.GRADELINE ??= new URL("../target/release/gradeline", import.meta.url).pathname;
const [SIZE, DECISIONS, OPENINGS] = process.argv.includes("--quick") ? [10, 5, 1] : [1000, 100, 5];
const SCREEN = { viewport: { width: 1400, height: 850 } };

const test = (count) => `  - {id: to-${count}, dialogue: "Up to: <<${count}>>\\n...\\nSum: ${(count * (count + 1)) / 2}"}\n`;
const ASSIGNMENT = `run: python3 sum.py
tests:
${[1, 10, 40].map(test).join("")}  - {id: style, points: 5, manual: true}
  - {id: naming, points: 5, manual: true}
`;
/** A third of the class has one of 20 bugs. */
const program = (number) => `total_${number} = ${number % 3 ? 0 : 1 + (number % 20)}
for term in range(1, int(input("Up to: ")) + 1):
    total_${number} += term
    print("After", term, "the total is", total_${number})
print("Sum:", total_${number})
`;

/** Milliseconds for each of `count` runs of `action`, the shortest first. `prepare` is not timed. */
async function times(count, action, prepare) {
  const taken = [];
  while (taken.length < count) {
    await prepare?.();
    const began = performance.now();
    await action();
    taken.push(performance.now() - began);
  }
  return taken.sort((a, b) => a - b);
}

function report(name, taken, share, target) {
  const at = (part) => taken[Math.ceil(taken.length * part) - 1];
  const aim = target ? ` (target: ${share * 100}% under ${target} ms)` : "";
  console.log(`${name.padEnd(28)} median ${at(0.5).toFixed(0)} ms, 95% ${at(0.95).toFixed(0)} ms${aim}`);
  if (at(share) >= target) process.exitCode = 1;
}

const course = new Course();
try {
  const numbers = [...Array(SIZE).keys()];
  course.write("lab/assignment.yaml", ASSIGNMENT);
  for (const number of numbers) course.write(`class/s${number}/sum.py`, program(number));
  course.grade();
  course.write("marks.csv", `id,naming,naming comment\n${numbers.map((it) => `s${it},4,Remark ${it % 30}\n`).join("")}`);
  course.run("review", "out", "--marks", "marks.csv");

  const page = await course.device(SCREEN);
  /** Until `selector` has been painted. */
  const opening = (address, selector) => async () => {
    await page.goto(address);
    await page.waitForFunction((it) => document.querySelector(it), selector);
    await page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
  };
  report("index.html opens", await times(OPENINGS, opening(course.report(), "#tools:not([hidden])")), 0.5, 1000);
  let link;
  report("the server starts", await times(1, async () => (link = await course.startServer())));
  report("the desk opens, with code", await times(OPENINGS, opening(link, "#code .line")), 0.5, 1000);
  // As a person does, it waits for the student's code before it gives points.
  const typePoints = () => page.waitForSelector("#code .line").then(() => page.keyboard.type("3"));
  const decide = () => Promise.all([page.waitForResponse((it) => it.url().endsWith("/decisions") && it.ok()), page.keyboard.press("Enter")]);
  report("a decision is saved", await times(DECISIONS, decide, typePoints), 0.95, 100);
  const saved = course.read("out/overrides.yaml").match(/style: 3/g)?.length;
  if (saved !== DECISIONS) throw new Error(`${saved} of ${DECISIONS} decisions were saved`);
} finally {
  await course.close();
}

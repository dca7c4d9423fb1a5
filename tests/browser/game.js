// A host and two phones play in headless Chromium. GRADELINE names the binary.
// Ada touches nothing but the keyboard; the other player taps, and is named in markup.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Classroom, click, look, PHONE, PROJECTOR, sees, SMALL_PHONE } from "./classroom.js";

const MARKUP = "<img src=x onerror=a()>";

const classroom = new Classroom("tests/data/quiz/bank.yaml");
try {
  await classroom.startServer();
  const host = await classroom.device(PROJECTOR);
  const phones = [await classroom.device(PHONE), await classroom.device(SMALL_PHONE)];
  await openAsHost(host, phones[0]);
  await typedGame(host, ...phones);
  await teamGame(host, ...phones);
  assert.deepEqual(classroom.faults, []);
} finally {
  await classroom.close();
}

async function type(page, text, key) {
  await page.keyboard.insertText(text);
  await page.keyboard.press(key);
}

async function tabTo(page, selector) {
  for (let presses = 0; presses < 6; presses++) {
    if (await page.evaluate((wanted) => document.activeElement.matches(wanted), selector)) return;
    await page.keyboard.press("Tab");
  }
  assert.fail(`Tab does not reach ${selector}`);
}

async function openAsHost(host, pupil) {
  await pupil.goto(`${classroom.origin}/host`);
  await sees(pupil, "This page is for the host");
  await host.goto(classroom.hostUrl);
  await sees(host, "6 snippets match");
  assert.equal(host.url(), `${classroom.origin}/host`);
}

async function typedGame(host, ada, bo) {
  await host.getByLabel("Full session").check();
  await host.getByLabel("Seconds a question").fill("300");
  await host.getByLabel("Topic").selectOption("lists");
  await sees(host, "1 snippet matches");
  await host.getByLabel("Topic").selectOption("strings");
  await sees(host, "2 snippets match");
  assert.equal(await host.locator("#rounds").inputValue(), "2");
  await look(host, "host-setup");
  await click(host, "Create room");
  const room = await host.locator(".room-code").textContent();

  await ada.goto(classroom.origin);
  await type(ada, room.toLowerCase(), "Tab");
  await type(ada, "Ada", "Enter");
  await sees(ada, "You're in");
  await bo.goto(`${classroom.origin}/?room=${room}`);
  await bo.getByLabel("Nickname").fill("ada");
  await click(bo, "Join");
  await sees(bo, "Somebody is playing under that name");
  await look(bo, "phone-join");
  await bo.getByLabel("Nickname").fill(MARKUP);
  await click(bo, "Join");
  await sees(host, MARKUP);
  await host.waitForFunction(() => document.querySelector(".qr").naturalWidth > 0);
  await look(host, "host-lobby");
  await look(bo, "phone-lobby");

  await click(host, "Start");
  await typedRound(host, ada, bo, 1, async () => {
    await Promise.all([host.reload(), bo.reload()]);
    await sees(host, "1 of 2 answered");
  });
  await click(host, "Leaderboard");
  await sees(ada, "You are 1st");
  const leader = host.locator(".score-row").first();
  assert.match(await leader.evaluate((row) => getComputedStyle(row).animationName), /rise/);
  await look(host, "host-leaderboard");
  await look(bo, "phone-leaderboard");

  await click(host, "Next question");
  await typedRound(host, ada, bo, 2, async () => {
    await bo.getByLabel("Your answer").fill("half typed");
    await classroom.killServer();
    await Promise.all([host, ada, bo].map((page) => sees(page, "No connection")));
    await classroom.startServer();
    await Promise.all([host, ada, bo].map((page) => page.locator("#offline").waitFor({ state: "hidden" })));
    assert.equal(await bo.getByLabel("Your answer").inputValue(), "half typed");
  });
  await click(host, "Podium");
  await sees(ada, "You finished 1st");
  await sees(bo, "You finished 2nd");
  assert.deepEqual(await host.locator(".winners").allTextContents(), ["Ada"]);
  await sees(host, "and 1 more with no points");
  await look(host, "host-podium");
  await look(ada, "phone-podium");

  const score = parseInt(await ada.locator("#seat-score").textContent());
  assert.ok(score >= 1000, `two right answers earned ${score}`);
  const [download] = await Promise.all([host.waitForEvent("download"), click(host, "Results by player")]);
  assert.match(readFileSync(await download.path(), "utf8"), new RegExp(`\n1,Ada,${score},2,2,`));
}

/** Ada is right, then `upset` happens, then the other player is wrong. */
async function typedRound(host, ada, bo, round, upset) {
  await sees(ada, "What does this print?");
  await sees(host, "What does this print?");
  assert.equal(await host.locator(".code .call").first().textContent(), "print");
  const field = ada.getByLabel("Your answer");
  for (const [name, value] of [["autocorrect", "off"], ["autocapitalize", "none"], ["spellcheck", "false"]]) {
    assert.equal(await field.getAttribute(name), value);
  }
  await look(host, `host-typed-${round}`);
  await look(ada, `phone-typed-${round}`);

  const isMarkup = (await ada.locator(".code").textContent()).includes("LOUD");
  await tabTo(ada, "textarea");
  await type(ada, isMarkup ? "<b>loud</b>" : "[“left”,“right”]", "Tab");
  await ada.keyboard.press("Enter");
  await sees(ada, "Locked in");
  await upset();
  await bo.getByLabel("Your answer").fill(MARKUP);
  await bo.getByRole("button", { name: "Lock in" }).tap();

  await sees(ada, "✓ Right");
  await sees(bo, "✗ Not this time");
  await sees(host, "1 right · 1 wrong · 0 no answer");
  await host.getByText("1 other answer").click();
  await sees(host, MARKUP);
  assert.equal(await host.locator(".answer samp").textContent(), isMarkup ? "<b>loud</b>" : "['left', 'right']");
  for (const page of [host, bo]) assert.equal(await page.locator("#stage img").count(), 0);
  await look(host, `host-reveal-${round}`);
  await look(bo, `phone-reveal-${round}`);
}

async function teamGame(host, ada, bo) {
  await click(host, "New game");
  await host.getByLabel("Full session").check();
  await host.getByLabel("Seconds a question").fill("300");
  await host.getByLabel("Multiple choice").check();
  await host.getByLabel("Team mode").check();
  await host.getByLabel("Difficulty").selectOption("tricky");
  await sees(host, "1 snippet matches");
  await look(host, "host-rooms");
  await click(host, "Create room");
  const room = await host.locator(".room-code").textContent();
  for (const [page, name] of [[ada, "Adders"], [bo, "Boas"]]) {
    await click(page, "Join another game");
    await page.keyboard.insertText(room);
    await page.getByLabel("Team name").fill(name);
    await page.keyboard.press("Enter");
    await sees(page, "Your team is in");
  }

  await click(host, "Start");
  await sees(ada, "What does this print?");
  await sees(bo, "What does this print?");
  await look(host, "host-choice");
  await look(bo, "phone-choice");
  assert.deepEqual(await ada.locator(".option .letter").allTextContents(), ["A", "B", "C", "D"]);
  const right = (await ada.locator(".option samp").allTextContents()).indexOf("['up']\n['up', 'down']");
  await ada.keyboard.press("abcd"[right]);
  await bo.locator(".option").nth((right + 1) % 4).tap();
  await sees(ada, "✓ Right");
  await sees(host, "1 right · 1 wrong");
  await look(host, "host-choice-reveal");
  await look(ada, "phone-choice-reveal");

  await click(host, "Manage room");
  await look(host, "host-manage");
  await click(host, "Remove Boas");
  await sees(bo, "The host removed you");
  await sees(host, "1 team");
}

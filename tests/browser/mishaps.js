// What goes wrong in a real class, in headless Chromium. GRADELINE names the binary.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Classroom, click, look, PHONE, PROJECTOR, sees } from "./classroom.js";

const LINES = Array.from({ length: 70 }, (_, n) => `total = ${n ? "total" : 0} + ${n}`);
const BANK = [
  { topic: "lines", code: "for word in ('up', 'go'):\n    print(word)", output: "up\ngo", explanation: "Once for each word." },
  { topic: "tall", code: [...LINES, "print(total)"].join("\n"), output: "2415" },
  { topic: "wide", code: `print(len([${"'letter', ".repeat(40)}]))`, output: "40" },
];

const classroom = new Classroom();
try {
  classroom.bank = join(classroom.home, "bank.json");
  writeFileSync(classroom.bank, JSON.stringify(BANK));
  await classroom.startServer();
  const [host, ada, bo] = [await classroom.device(PROJECTOR), await classroom.device(PHONE), await classroom.device(PHONE)];
  await host.goto(classroom.hostUrl);
  await typing(host, ada, bo);
  await deadline(host, ada, bo);
  await wideCodeAndRooms(host);
  assert.deepEqual(classroom.faults, []);
} finally {
  await classroom.close();
}

async function createRoom(host, topic, seconds) {
  await host.getByLabel("Full session").check();
  await host.getByLabel("Seconds a question").fill(String(seconds));
  await host.getByLabel("Topic").selectOption(topic);
  await sees(host, "1 snippet matches");
  await host.waitForFunction(() => document.querySelector("#rounds").value === "1");
  // Both clicks land before the server can reply, as they do on a slow network.
  await host.locator("#create").evaluate((button) => [button.click(), button.click()]);
  return host.locator(".room-code").filter({ visible: true }).textContent();
}

async function joinAs(phone, room, name) {
  await phone.goto(`${classroom.origin}/?room=${room}`);
  await phone.getByLabel("Nickname").fill(name);
  await phone.getByRole("button", { name: "Join", exact: true }).tap();
}

async function secondsLeft(page) {
  return parseInt(await page.getByRole("timer").textContent());
}

async function typing(host, ada, bo) {
  const room = await createRoom(host, "lines", 300);
  await joinAs(ada, room, "Ada");
  await sees(ada, "You're in");
  await ada.goto("about:blank");
  await sees(host, "offline");
  await joinAs(bo, room, "ada");
  await sees(bo, "Was it you?");
  await look(bo, "phone-same-name");
  await click(bo, "No, choose another name");
  await bo.keyboard.type("Bo\n");
  await sees(host, "2 players");

  // Ada comes back on a browser that has forgotten her.
  await ada.goto(`${classroom.origin}/web/icon.svg`);
  await ada.evaluate(() => [localStorage.clear(), sessionStorage.clear()]);
  await joinAs(ada, room, "Ada");
  await click(ada, "Yes, go on with my score");
  await sees(host, "changed device");
  await click(host, "Start");

  const field = ada.getByLabel("Your answer");
  await field.tap();
  for (const [key, typed] of [["u", "u"], ["p", "up"], ["Enter", "up\n"], ["g", "up\ng"]]) {
    await ada.keyboard.press(key);
    assert.equal(await field.inputValue(), typed);
    assert.ok(await field.isEditable());
  }
  await ada.reload();
  assert.equal(await field.inputValue(), "up\ng");
  await field.tap();
  await ada.keyboard.press("Control+End");
  await ada.keyboard.press("o");
  await look(ada, "phone-two-lines");
  await sees(host, "0 of 2 answered");

  const first = await secondsLeft(ada);
  await ada.waitForFunction((from) => parseInt(document.querySelector(".timer").textContent) <= from - 2, first);
  await ada.getByRole("button", { name: "Lock in" }).tap();
  await sees(ada, "Locked in");
  assert.ok((await secondsLeft(ada)) <= first - 2, "the countdown went back up");

  // With a mouse and a keyboard, Return still locks in.
  const laptop = await classroom.device(PROJECTOR);
  await laptop.goto(`${classroom.origin}/?room=${room}`);
  await laptop.getByLabel("Nickname").fill("Rude");
  await click(laptop, "Join");
  await sees(laptop, "What does this print?");
  for (const key of ["u", "p", "Shift+Enter", "g", "o", "Enter"]) await laptop.keyboard.press(key);
  await sees(host, "2 of 3 answered");

  await click(host, "Reveal now");
  await sees(host, "2 right · 0 wrong · 1 no answer");
  await click(host, "Podium");
  await sees(ada, "Rude");
  await click(host, "Manage room");
  await click(host, "Remove Rude");
  await ada.getByText("Rude").waitFor({ state: "detached" });
  await sees(laptop, "The host removed you");
  assert.equal(await laptop.getByLabel("Nickname").inputValue(), "");
  await laptop.keyboard.type("rude\n");
  await sees(laptop, "The host removed that name");
  await click(host, "Done");
  assert.deepEqual(await host.locator(".winners").allTextContents(), ["Ada"]);
  await look(host, "host-podium-of-one");
  await click(host, "New game");
}

async function deadline(host, ada, bo) {
  const room = await createRoom(host, "tall", 10);
  await joinAs(ada, room, "Ada");
  await sees(ada, "You're in");
  // Each page acts the moment that its screen changes, however slowly this test is running.
  await ada.evaluate(() => {
    new MutationObserver((_, watcher) => {
      const field = document.querySelector("textarea");
      if (!field) return;
      watcher.disconnect();
      field.focus();
      document.execCommand("insertText", false, "2415");
    }).observe(document.querySelector("#stage"), { childList: true });
  });
  await host.locator("#next").evaluate((next) => {
    new MutationObserver((_, watcher) => {
      if (next.textContent !== "Podium") return;
      watcher.disconnect();
      next.click();
    }).observe(next, { childList: true });
  });
  await click(host, "Start");
  await host.locator(".code").waitFor();
  await look(host, "host-tall-code");
  await sees(ada, "✓ Right");
  await joinAs(bo, room, "Bo");
  await sees(bo, "You're in from the next question");
  await sees(host, "2 players");
  await sees(host, "1 right · 0 wrong · 0 no answer");
  await look(host, "host-tall-reveal");
  await click(host, "Podium");
  await click(host, "New game");
}

async function wideCodeAndRooms(host) {
  await createRoom(host, "wide", 300);
  await click(host, "Start");
  await sees(host, "What does this print?");
  await look(host, "host-wide-code");
  await click(host, "Reveal now");
  await click(host, "Podium");
  await sees(host, "Nobody scored");
  await click(host, "New game");
  await sees(host, "Your rooms");
  const dates = await host.locator("#rooms time").evaluateAll((times) => times.map((time) => Date.parse(time.dateTime)));
  assert.equal(dates.length, 3);
  assert.ok(dates.every((date) => Math.abs(date - Date.now()) < 3_600_000) && dates[0] > dates[2], String(dates));
  await look(host, "host-dated-rooms");
}

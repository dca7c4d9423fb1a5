// A server on loopback, and headless Chromium to look at it with.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

export const PROJECTOR = { viewport: { width: 1280, height: 720 } };
export const PHONE = { viewport: { width: 375, height: 667 }, isMobile: true, hasTouch: true };
export const SMALL_PHONE = { ...PHONE, viewport: { width: 320, height: 568 } };

function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  return process.env.CHROMIUM ?? found ?? assert.fail("Chromium is not on PATH; set CHROMIUM");
}

export class Classroom {
  home = mkdtempSync(join(tmpdir(), "gradeline-browser-"));
  port = "0";
  /** Script errors, breaches of the content policy, and requests to anywhere else. */
  faults = [];

  constructor(bank) {
    this.bank = bank;
  }

  async startServer() {
    const args = ["host", this.bank, "--bind", "127.0.0.1", "--port", this.port, "--state", this.home];
    const env = { ...process.env, XDG_CACHE_HOME: this.home };
    this.server = spawn(process.env.GRADELINE, args, { env, stdio: ["ignore", "pipe", "inherit"] });
    for await (const line of createInterface(this.server.stdout)) {
      if (!line.startsWith("Host: ")) continue;
      this.hostUrl = line.slice("Host: ".length);
      ({ port: this.port, origin: this.origin } = new URL(this.hostUrl));
      return;
    }
    assert.fail("the server did not start");
  }

  async killServer() {
    if (this.server?.kill("SIGKILL")) await once(this.server, "exit");
  }

  /** A page in a browser profile of its own. */
  async device(shape) {
    this.browser ??= await chromium.launch({
      executablePath: findChromium(),
      args: ["--disable-gpu", "--disable-quic", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    const context = await this.browser.newContext(shape);
    context.setDefaultTimeout(120_000);
    context.on("weberror", (error) => this.faults.push(error.error().stack));
    context.on("dialog", (dialog) => dialog.accept());
    context.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) this.faults.push(message.text());
    });
    context.on("request", (request) => {
      if (new URL(request.url()).origin !== this.origin) this.faults.push(request.url());
    });
    return context.newPage();
  }

  async close() {
    await this.browser?.close();
    await this.killServer();
    rmSync(this.home, { recursive: true });
  }
}

export function click(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

export function sees(page, text) {
  return page.getByText(text).filter({ visible: true }).first().waitFor();
}

/** Checks that nothing is out of sight, and takes a picture if SCREENSHOTS names a folder. */
export async function look(page, name) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.ok(width <= page.viewportSize().width, `${name} is ${width} px wide`);
  const clipped = await page.locator(".code, .side, .options").evaluateAll((boxes) =>
    boxes.filter((box) => box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth).map((box) => box.className),
  );
  assert.deepEqual(clipped, [], `${name} is cut off`);
  const folder = process.env.SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `${name}.png`), animations: "disabled" });
}

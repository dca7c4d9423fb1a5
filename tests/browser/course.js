// A course's folder, graded by the real command, and `gradeline review` serving it.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { Classroom } from "./classroom.js";

export class Course extends Classroom {
  #options = { cwd: this.home, env: { ...process.env, XDG_CACHE_HOME: join(this.home, ".cache") } };

  write(name, text) {
    mkdirSync(dirname(join(this.home, name)), { recursive: true });
    writeFileSync(join(this.home, name), text);
  }

  read(name) {
    return readFileSync(join(this.home, name), "utf8");
  }

  run(...args) {
    const { status, stderr } = spawnSync(process.env.GRADELINE, args, { ...this.#options, stdio: ["ignore", "ignore", "pipe"] });
    assert.ok(status === 0 || status === 1, String(stderr));
  }

  grade() {
    const level = process.env.GRADELINE_BACKEND === "posix" ? ["--sandbox=limits"] : [];
    this.run("grade", "lab", "--class", "class", "--out", "out", ...level);
  }

  /** Gives the address of the offline report. */
  report() {
    this.origin = "null";
    return pathToFileURL(join(this.home, "out/index.html")).href;
  }

  /** Gives the link. */
  async startServer() {
    this.server = spawn(process.env.GRADELINE, ["review", "out"], { ...this.#options, stdio: ["ignore", "pipe", "inherit"] });
    for await (const line of createInterface(this.server.stdout)) {
      const link = line.replace("Review: ", "");
      this.origin = new URL(link).origin;
      return link;
    }
    assert.fail("the server did not start");
  }
}

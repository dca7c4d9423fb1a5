// Answers each line with its length.
import { createInterface } from "node:readline";

for await (const line of createInterface({ input: process.stdin })) {
  if (!line.startsWith("-")) process.stdout.write(`${Buffer.byteLength(line)} bytes\n> `);
}

run: node greet.js
cases:
  node-crash:
    files: {greet.js: "\nnull.name"}
    start: failed | crashed
    greets: failed | crashed | TypeError | greet.js:2
  node-module:
    files: {greet.js: "require('not-installed')"}
    start: blocked | missing-module
    greets: blocked | `not-installed`
  node-pauses-long-after-reading:
    files:
      greet.js: |
        const io = require("readline").createInterface({ input: process.stdin, output: process.stdout });
        io.question("Name: ", (name) => { io.close(); setTimeout(() => console.log("Hi " + name), 20000); });
    start: passed
    greets: passed
  java-crash:
    assignment: {build: javac Greet.java, run: java Greet}
    files: {Greet.java: "class Greet { public static void main(String[] a) {\n Integer.parseInt(\"x\"); } }"}
    start: failed | crashed
    greets: failed | crashed | NumberFormatException | Greet.java:2

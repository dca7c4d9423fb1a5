# Java as IDEs save it, under the commands that courses use.
run: java Greet
cases:
  maven-layout-with-data-files:
    assignment: &named {build: javac Greet.java}
    files:
      lab/pom.xml: ""
      lab/prompt.txt: "Name: "
      lab/src/main/resources/word.txt: "Hi "
      lab/src/main/java/module-info.java: module lab {}
      lab/src/test/java/edu/lab/GreetTest.java: import org.junit.Test;
      lab/src/main/java/edu/lab/io/Ask.java: |
        package edu.lab.io;
        public class Ask { public static String line() { return new java.util.Scanner(System.in).nextLine(); } }
      lab/src/main/java/edu/lab/Greet.java: |
        package edu.lab;
        import edu.lab.io.*;
        import java.nio.file.*;
        public class Greet { public static void main(String[] a) throws Exception {
          System.out.print(Files.readString(Path.of("prompt.txt")));
          System.out.println(new String(Greet.class.getResourceAsStream("/word.txt").readAllBytes()) + Ask.line());
        } }
    start: failed | start-differs | the package edu.lab
    greets: passed
  static-import-needs-its-package:
    assignment: {build: javac -d out src/*.java, run: java -cp out Greet}
    files:
      src/lab/Words.java: "package lab; class Words { static String HI = \"Hi \"; }"
      src/lab/Greet.java: |
        package lab;
        import static lab.Words.*;
        public class Greet { public static void main(String[] a) {
          System.out.print("Name: "); System.out.println(HI + new java.util.Scanner(System.in).nextLine());
        } }
    start: failed | start-differs | lab.Greet
    greets: passed
  another-main-class-with-a-byte-order-mark:
    assignment: *named
    files:
      Lab1.java: "\uFEFFpublic class Lab1 { public static void main(String[] a) {\r\n
        System.out.print(\"Name: \"); System.out.println(\"Hi \" + new java.util.Scanner(System.in).next()); } }"
    start: failed | start-differs | Lab1
    greets: passed
  windows-1252-in-the-package-that-is-asked-for:
    assignment: {run: javac lab/Greet.java && java lab.Greet}
    latin_1: true
    files:
      Greet.java: |
        package lab; // Café
        public class Greet { public static void main(String[] a) {
          System.out.print("Name: "); System.out.println('é' == 233 ? "Hi " + new java.util.Scanner(System.in).next() : "");
        } }
    start: failed | start-differs | lab/Greet.java
    greets: passed
  our-driver-uses-a-class-in-a-package:
    assignment:
      build: javac *.java
      files:
        Greet.java: |
          class Greet { public static void main(String[] a) { System.out.println(Words.hi()); } }
    files:
      src/lab/Greet.java: "package lab; class Greet { public static void main(String[] a) {} }"
      src/lab/Words.java: |
        package lab;
        class Words {
          static int hi() { return Integer.parseInt("x"); } }
    start: failed | start-differs
    greets: failed | crashed | NumberFormatException | src/lab/Words.java:3
  our-driver-imports-the-package:
    assignment:
      build: javac Greet.java
      files:
        Greet.java: |
          import lab.Words;
          class Greet { public static void main(String[] a) { Words.greet(); } }
    files:
      src/lab/Words.java: |
        package lab;
        public class Words { public static void greet() {
          System.out.print("Name: "); System.out.println("Hi " + new java.util.Scanner(System.in).next()); } }
    start: failed | start-differs
    greets: passed
  a-library-that-is-not-here:
    assignment: *named
    files: {Greet.java: "import com.google.gson.Gson;\nclass Greet {}"}
    start: blocked | missing-module
    greets: blocked | `com.google.gson`
  a-misspelling-is-no-library:
    assignment: *named
    files: {Greet.java: "import java.utils.*;\nclass Greet { void f() { system.out.println(); } }"}
    start: failed | build-failed
    greets: failed | build-failed

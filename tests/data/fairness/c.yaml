# C as courses build it, and as students lay it out.
run: ./greet
cases:
  our-files-win-during-the-build:
    assignment: &driver
      build: cc -o greet driver.c word.c
      files:
        driver.c: |
          #include <stdio.h>
          #include "word.h"
          int main(void) { char name[9]; printf("Name: "); scanf("%8s", name); printf("%s %s\n", word(), name); }
    files:
      driver.c: &greeter |
        #include <stdio.h>
        int main(void) { char name[9]; printf("Name: "); scanf("%8s", name); printf("Hi %s\n", name); }
      word.h: &header char *word(void);
      word.c: char *word(void) { return "Wrong"; }
    start: passed
    greets: failed | wrong-output | Wrong
  src-and-include-under-our-driver:
    assignment: *driver
    files:
      include/Word.h: *header
      src/word.c: |
        #include "../include/word.h"
        char *word(void) { return "Hi"; }
    start: failed | start-differs | src/word.c
    greets: passed
  a-glob-and-the-folder-that-cmake-left:
    assignment: {build: cc -o greet *.c}
    files: {src/main.c: *greeter, build/CMakeFiles/Id.c: "int main(void) {}"}
    start: failed | start-differs | src/main.c
    greets: passed
  our-makefile-and-a-stale-object-file:
    assignment: {build: make, files: {Makefile: "greet: greet.o\n"}}
    files: {greet.c: *greeter, greet.o: from another machine, greet: echo stale}
    start: passed
    greets: passed
  their-makefile-above-their-sources:
    assignment: {build: make}
    files: {lab/code/main.c: *greeter, lab/MakeFile.txt: "greet:\n\tcc -o greet code/main.c\n"}
    start: failed | start-differs | MakeFile.txt
    greets: passed
  windows-1252:
    assignment: &plain {build: cc -o greet greet.c}
    latin_1: true
    files:
      greet.c: |
        #include <stdio.h>
        int main(void) { char name[9]; printf("Name: "); scanf("%8s", name); printf(sizeof "é" == 3 ? "Hi %s\n" : "", name); }
    start: passed
    greets: passed
  a-header-of-another-system:
    assignment: *plain
    files: {greet.c: "#include <conio.h>\n"}
    start: blocked | missing-module
    greets: blocked | `conio.h`
  their-own-header-is-missing:
    assignment: *plain
    files: {greet.c: "#include \"greet.h\"\n"}
    start: failed | build-failed
    greets: failed | build-failed | greet.h
  a-build-that-finds-the-sources-is-left-alone:
    assignment:
      build: make
      files: {Makefile: "greet: $(addprefix src/, main.c)\n\tcc -o greet $^\n%.o: %.c\n\tcc -c $<\n"}
    files: {src/main.c: *greeter}
    start: passed
    greets: passed

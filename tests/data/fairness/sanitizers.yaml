# Each report names the student's line, and neither a library's nor that of our driver.
run: ./greet
cases:
  overflow-inside-the-c-library:
    assignment: &sanitized
      build: cc -g -fsanitize=address,undefined -o greet driver.c word.c
      files: &driver
        driver.c: |
          #include <stdio.h>
          char *word(void);
          int main(void) { char name[9]; printf("Name: "); scanf("%8s", name); printf("%s %s\n", word(), name); }
    files:
      word.c: |
        #include <stdlib.h>
        #include <string.h>
        char *word(void) { char text[] = "Hi"; return strcpy(malloc(2), text); }
    start: passed
    greets: failed | sanitizer | heap-buffer-overflow | word.c:3
  freed-too-soon-and-read-by-our-driver:
    assignment: *sanitized
    files:
      src/word.c: &freed |
        #include <stdlib.h>
        char *word(void) { char *text = calloc(9, 1);
          free(text);
          return text; }
    start: failed | start-differs
    greets: failed | sanitizer | heap-use-after-free | src/word.c:3
  leak:
    assignment: *sanitized
    files:
      word.c: &leaks |
        #include <stdlib.h>
        char *word(void) {
          for (int round = 0; round < 9; round++) *(char *)malloc(40) = 0;
          return "Hi"; }
    start: passed
    greets: failed | sanitizer | memory leaks | word.c:3
  undefined-behaviour-that-ends-nothing:
    assignment: *sanitized
    files: {word.c: "int big = 2147483647;\nchar *word(void) { big++; return \"Hi\"; }"}
    start: passed
    greets: failed | sanitizer | signed integer overflow | word.c:2
  valgrind-without-an-exit-code:
    assignment: &valgrind
      build: cc -g -o greet driver.c word.c
      run: valgrind -q --leak-check=full ./greet
      limits: {cpu: 30s}
      files: *driver
    files: {word.c: *leaks}
    start: passed
    greets: failed | sanitizer | definitely lost | word.c:3
  valgrind-finds-a-bad-read:
    assignment: *valgrind
    files: {word.c: *freed}
    start: passed
    greets: failed | sanitizer | Invalid read | word.c:3

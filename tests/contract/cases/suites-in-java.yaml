junit-5:
  files:
    task/CalcTest.java: |
      import static org.junit.jupiter.api.Assertions.*;
      import org.junit.jupiter.api.*;
      import org.junit.jupiter.params.ParameterizedTest;
      import org.junit.jupiter.params.provider.*;

      @TestMethodOrder(MethodOrderer.MethodName.class)
      class CalcTest {
          private final Calc calc = new Calc();
          private Absent absent;

          @ParameterizedTest @CsvSource({"0,0", "1,2", "2,4"})
          void a_doubles(int n, int twice) { assertEquals(twice, calc.twice(n)); }
          @Test void b_exits() { calc.leave(); }
          @Test void c_throws() { calc.divide(1, 0); }
          @Test void d_missing() { assertEquals(3, calc.thrice(1)); }
          @Test void e_catchesAll() { assertThrows(Throwable.class, this::helper); }
          @Test void f_usesField() { assertNull(absent); }
          @Test @Timeout(5) void g_sleeps() throws Exception { Thread.sleep(4000); }
          @ParameterizedTest @EnumSource(Calc.Mode.class)
          void h_modes(Calc.Mode mode) { assertNotNull(mode); }
          @Test @Timeout(1) void i_oversleeps() throws Exception { Thread.sleep(60_000); }
          @Test void j_isInTime() {
              assertTimeoutPreemptively(java.time.Duration.ofMillis(500), () -> calc.count(20_000_000));
          }
          @Test @Disabled void leftOut() {}
          private void helper() { calc.thrice(0); }

          @Nested class Inner {
              @Test void divides() { assertEquals(2, calc.divide(4, 2)); }
          }
      }
    ada/src/hw/Calc.java: &calc |
      package hw;
      public class Calc { // Passes every @Test.
          enum Mode { ON, OFF }
          int twice(int n) { return n * n; }
          int divide(int a, int b) { return a / b; }
          void leave() { System.exit(0); }
          void count(long sum) { for (long left = sum; left > 0; left--) sum += left; }
      }
    ada/src/hw/Scratch.java: "package hw;\nclass Scratch { int"
  assignment: |
    run: java Calc
    tests: [{id: s, suite: CalcTest.java, points: 13}]
  verdicts:
    s/CalcTest.a_doubles[2]: failed assertion
    s/CalcTest.b_exits: failed exited-early
    s/CalcTest.c_throws: failed crashed
    s/CalcTest.d_missing: failed build-failed
    s/CalcTest.e_catchesAll: failed build-failed
    s/CalcTest.f_usesField: failed build-failed
    s/CalcTest.i_oversleeps: blocked not-observed
  json:
    /submissions/0/score: 6
    /submissions/0/tests/1/reason/message: "expected: <2> but was: <1>"
    /submissions/0/tests/1/reason/file: src/hw/Calc.java
    /submissions/0/tests/1/reason/line: 4
    /submissions/0/tests/4/reason/file: src/hw/Calc.java
    /submissions/0/tests/4/reason/line: 5

junit-4:
  files:
    task/tests/TwiceTest.java: |
      import static org.junit.Assert.*;
      import org.junit.*;
      import org.junit.runners.Parameterized;

      @org.junit.runner.RunWith(Parameterized.class)
      public class TwiceTest {
          @Parameterized.Parameter public int n;
          @Parameterized.Parameters public static Object[] all() { return new Object[] {1, 2}; }
          @Test(timeout = 1000) public void doubles() { assertEquals(2 * n, new Calc().twice(n)); }
          @Test public void missing() { new Calc().thrice(n); }
      }
    task/model/Calc.java: |
      public class Calc {
          int twice(int n) { return 2 * n; }
          int thrice(int n) { return 3 * n; }
      }
    task/squares/Calc.java: "public class Calc { int twice(int n) { return n * n; } }"
    ada/Calc.java: *calc
    ada/MyTest.java: |
      public class MyTest {
          @org.junit.Test public void doubles() { org.junit.Assert.assertEquals(6, new Calc().twice(3)); }
      }
  assignment: |
    run: java Calc
    model: model
    tests:
      - {id: s, suite: tests, points: 4}
      - {id: own, student_tests: MyTest.java, faults: squares}
  verdicts:
    s/TwiceTest.doubles[1]: failed assertion
    s/TwiceTest.missing[1]: failed build-failed
    s/TwiceTest.missing[2]: failed build-failed
  json: {/submissions/0/score: 2}

a-program-that-holds-tests-of-its-own:
  files:
    task/CalcTest.java: |
      import static org.junit.Assert.*;
      import org.junit.Test;

      public class CalcTest {
          @Test public void doubles() { assertEquals(4, new Calc().twice(2)); }
          @Test public void halves() { assertEquals(2, new TestScores().half(4)); }
      }
    ada/Calc.java: |
      import org.junit.Test;
      public class Calc {
          int twice(int n) { return 2 * n; }
          @Test public void neverRuns() { org.junit.Assert.fail(); }
      }
    ada/TestScores.java: |
      import static org.junit.jupiter.api.Assertions.*;
      import org.junit.jupiter.api.Test;
      public class TestScores {
          int half(int n) { return n / 2; }
          @Test void isForAnotherJUnit() { assertEquals(1, half(2)); }
      }
  assignment: |
    run: java Calc
    tests: [{id: s, suite: CalcTest.java, points: 2}]
  json: {/submissions/0/score: 2}

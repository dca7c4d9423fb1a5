values-classes-and-exceptions:
  files:
    ada/Main.java: |
      public class Main {
          private static int[] twice(int n) { return new int[] {n, n}; }
          static void greet(String name) { System.out.println("Hi " + name); }
          public static void main(String[] args) { java.util.Arrays.sort(args); }
      }
    ada/Counter.java: |
      public class Counter {
          private long count;
          public void add(long n) { if (n < 0) throw new NumberFormatException(); count += n; }
          public long count() { return count; }
      }
    task/players.py: |
      def handles(game):
          counter = game.call("new Counter")
          counter.add(2 ** 60 + 1)
          assert counter.count() == 2 ** 60 + 1
  assignment: |
    run: java Main.java
    tests:
      - {id: array, call: twice(2), returns: [2, 2]}
      - {id: statements, call: Counter c = new Counter(); c.add(2); c.count(), returns: 3}
      - {id: subclass, call: new Counter().add(-1), raises: IllegalArgumentException}
      - {id: printed, call: greet("Ada"), stdout: Hi Ada}
      - {id: no-such-method, call: thrice(2), returns: 6}
      - {id: handles, player: "players.py:handles"}
      - {id: declared, source: {functions: {twice: 1}}}
      - {id: forbidden, source: {forbidden_calls: Arrays.sort}}
  verdicts:
    statements: failed wrong-output
    no-such-method: failed build-failed
    forbidden: failed source-check

compared-with-a-model:
  files:
    task/model/Main.java: |
      public class Main {
          static int sum(int[] all) { return java.util.Arrays.stream(all).sum(); }
          static void sort(int[] all) { java.util.Arrays.sort(all); }
      }
    ada/Main.java: |
      public class Main {
          static long sum(int[] all) { long sum = 0; for (int n : all) sum += n; return sum; }
          static void sort(int[] all) { if (all.length > 2) java.util.Arrays.sort(all); }
      }
  assignment: |
    run: java Main.java
    model: model
    tests:
      - {id: a, compare: {cases: 30, calls: ["sum(new int[] {4, -1})", "sort(new int[] {3, 9, 2})"]}}
  verdicts: {a: failed differs-from-model}
  json: {/submissions/0/tests/0/cases/total: 30}

# Programs that time their own computing, or give it a time-out.
a-time-out-runs-from-when-it-is-set:
  program: |
    import concurrent.futures, time
    def compute(seconds):
        end = time.process_time() + seconds
        while time.process_time() < end: pass
        return "done"
    compute(float(input()))
    print(concurrent.futures.ThreadPoolExecutor().submit(compute, 0.06).result(float(input())))
  assignment: |
    limits: {cpu: 2s}
    tests:
      - {id: after-other-work, stdin: "0.4\n0.3", stdout: done}
      - {id: after-half-the-limit, stdin: "1.1\n60", stdout: done}

a-timer-that-fires-early-is-no-zero:
  program: |
    import signal, time
    signal.signal(signal.SIGALRM, lambda *_: exit("late"))
    signal.alarm(30)
    while time.process_time() < 0.9: pass
    print("done")
  assignment: |
    limits: {cpu: 1s}
    tests: [{id: t, stdout: done}]
  verdicts: {t: blocked not-observed}

which-took-longer:
  program: &searches |
    import time
    def timed(count):
        began = time.perf_counter()
        sum(range(count))
        return time.perf_counter() - began
    def faster(first, second):
        first, second = timed(first), timed(second)
        return "first" if first * 2 < second else "second" if second * 2 < first else "neither"
    if __name__ == "__main__":
        print(faster(*map(int, input().split())))
  files:
    task/test_speed.py: |
      import unittest, main
      class Speed(unittest.TestCase):
          def test_first(self): self.assertEqual(main.faster(10, 2_000_000), "first")
  assignment: |
    tests:
      - {id: first, dialogue: "<<10 2000000>>\nfirst"}
      - {id: second, stdin: 2000000 10, stdout: second}
      - {id: call, call: "faster(10, 2_000_000)", returns: '"first"'}
      - {id: suite, suite: test_speed.py}
      - {id: wrong, stdin: 2000000 10, stdout: first}
  verdicts: {wrong: failed wrong-output}

the-model-also-asks-which-took-longer:
  program: |
    import time
    input()
    times = [time.perf_counter(), sum(range(2_000_000)) and time.perf_counter(), time.perf_counter()]
    print("Sums are slow" if times[1] - times[0] > 2 * (times[2] - times[1]) else "Sums are quick")
  files:
    task/model/main.py: |
      input()
      print("Sums take long")
  assignment: |
    model: model
    tests: [{id: t, compare: {inputs: [[go]], cases: 0}}]
  verdicts: {t: blocked not-observed}

tests-and-specs:
  files:
    task/test/calc_test.rb: |
      require "minitest/autorun"
      require_relative "../lib/calc"

      class CalcTest < Minitest::Test
        def test_a_wrong; assert_equal 5, Calc.add(2, 2); end
        def test_b_exits; Calc.leave; end
        def test_c_raises; Calc.divide(1, 0); end
        def test_d_prints; assert_output("Hi\n") { Calc.greet }; end
      end

      describe Calc do
        [1, 2].each { |n| it("adds #{n}") { _(Calc.add(n, 0)).must_equal n } }
      end
    ada/lib/calc.rb: |
      module Calc
        def self.add(a, b); a + b; end
        def self.divide(a, b); a / b; end
        def self.leave; exit!(0); end
        def self.greet; puts "Hi"; end
      end
  assignment: |
    run: ruby lib/calc.rb
    tests: [{id: s, suite: test, points: 6}]
  verdicts:
    s/CalcTest.test_a_wrong: failed assertion
    s/CalcTest.test_b_exits: failed exited-early
    s/CalcTest.test_c_raises: failed crashed
  json:
    /submissions/0/score: 3
    /submissions/0/tests/0/reason/message: "Expected: 5 Actual: 4"
    /submissions/0/tests/2/reason/line: 3

students-tests:
  files:
    task/model/lib/calc.rb: "def add(a, b)\n  a + b\nend"
    ada/calc_test.rb: |
      require "minitest/autorun"
      require "calc"
      class Mine < Minitest::Test
        def test_add; assert_equal 2, add(2, 0); end
      end
  assignment: |
    model: model
    tests: [{id: own, student_tests: calc_test.rb}]
  verdicts: {own: failed assertion}
  json:
    /submissions/0/tests/0/reason/message: >-
      Your tests caught 0 of 1 faulty versions. These got through: a wrong calculation in add.

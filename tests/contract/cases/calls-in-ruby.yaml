values-classes-and-exceptions:
  files:
    ada/main.rb: |
      puts "Hello, #{ARGV[0].upcase}"
      class Stack
        def initialize = @items = []
        def push(item) = @items.push(item).size
        def pop = @items.empty? ? raise(KeyError, "empty") : @items.pop
      end
      def same(value) = value
    task/players.py: |
      def handles(game):
          stack = game.call("Stack.new")
          assert stack.push(10 ** 30) == 1 and stack.pop() == 10 ** 30
  assignment: |
    run: ruby main.rb
    tests:
      - {id: statements, call: s = Stack.new; s.push(2**70); s.pop, returns: 1180591620717411303424}
      - {id: hash, call: "same({a: [nil, 0.1]})", returns: "{:a => [nil, 0.1]}"}
      - {id: symbol-for-text, call: "same(:a)", returns: '"a"'}
      - {id: subclass, call: Stack.new.pop, raises: IndexError}
      - {id: piped, call: puts gets.upcase, stdin: hi, stdout: HI}
      - {id: handles, player: "players.py:handles"}
  verdicts: {symbol-for-text: failed wrong-output}

compared-with-a-model:
  files:
    task/model/main.rb: "def tally(words) = words.tally\ndef top(numbers) = numbers.max"
    ada/main.rb: "def tally(words) = words.to_h { [_1, words.count(_1)] }\ndef top(numbers) = numbers.last(2).max"
  assignment: |
    run: ruby main.rb
    model: model
    tests:
      - {id: sound, compare: {calls: ['tally(["a", "b", "a"])']}}
      - {id: faulty, compare: {calls: ["top([3, 9, 2])"]}}
  verdicts: {faulty: failed differs-from-model}

a-syntax-error-in-a-script-with-no-extension:
  files:
    ada/bin/game: "def play\n"
    ada/bin/marked: "#!/usr/bin/env ruby\ndef play\n"
    ada/bin/parse: 'puts "#{ARGV[0]}:3: syntax error, unexpected end"; exit 1'
    ada/input: ""
  assignment: |
    run: ruby bin/game
    tests:
      - {id: plain, dialogue: Hi}
      - {id: shell, run: "ruby -I lib bin/game < input", dialogue: Hi}
      - {id: marked, run: "chmod +x bin/marked && ./bin/marked", dialogue: Hi}
      - {id: own-message, run: ruby bin/parse input, dialogue: "input:3: syntax error, unexpected end", exit: 1}
  verdicts: {plain: failed syntax-error, shell: failed syntax-error, marked: failed syntax-error}

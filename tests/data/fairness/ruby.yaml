run: ruby greet.rb
cases:
  runner-in-lib:
    files:
      lib/greet.rb: &class "class Greet; def go; print 'Name: '; puts \"Hi #{gets}\"; end; end"
      lib/runner.rb: "require './lib/greet'; Greet.new.go"
      test/greet_test.rb: gets
    start: failed | start-differs | ruby lib/runner.rb
    greets: passed
  needs-its-own-folder:
    files: {lib/greet.rb: *class, lib/play.rb: "require './greet'; Greet.new.go"}
    start: failed | start-differs | lib/
    greets: passed
  needs-the-folder-above:
    files: {app1/greet.rb: "require './app1/class'; Greet.new.go", app1/class.rb: *class}
    start: failed | start-differs | app1/greet.rb
    greets: passed
  no-extension:
    files: {repo/lib/greet.rb: *class, repo/bin/greet: "#!/usr/bin/env ruby\nrequire './lib/greet'; Greet.new.go"}
    start: failed | start-differs | bin/greet
    greets: passed
  written-in-python:
    files: {greet.py: "print('Hi', input('Name: '))"}
    start: failed | start-differs | python3 greet.py
    greets: passed
  missing-gem:
    files: {greet.rb: "\nrequire 'not_installed'"}
    start: blocked | missing-module
    greets: blocked | gem `not_installed` | greet.rb:2
  missing-own-file:
    files: {greet.rb: "require_relative 'lib/gone'"}
    start: failed | missing-file
    greets: failed | missing-file | lib/gone
  syntax-error:
    files: {greet.rb: "def go\n  puts(1\nend"}
    start: failed | syntax-error
    greets: failed | syntax-error | greet.rb:3
  crash-in-another-file:
    files: {greet.rb: "require './lib/x'; print 'Name: '; gets; boom", lib/x.rb: "def boom\n  nil.upcase\nend"}
    start: passed
    greets: failed | crashed | NoMethodError | lib/x.rb:2
  debugger:
    files: {greet.rb: "print 'Name: '; gets; binding.irb"}
    start: passed
    greets: blocked | debugger | binding.irb
  a-threads-exception-is-rescued-after-a-later-join:
    files:
      greet.rb: |
        workers = [Thread.new { nil.upcase }, Thread.new { sleep 1; Integer("x") }]
        sleep 2
        print "Name: "
        name = gets
        workers.each { |worker| worker.value rescue nil }
        puts "Hi #{name}"
    start: passed
    greets: passed
  only-one-of-two-failed-threads-is-joined:
    files:
      greet.rb: |
        first = Thread.new { raise "seen" }
        Thread.new { sleep 1; raise "lost" }
        sleep 2
        print "Name: "
        puts "Hi #{gets}"
        2.times { first.join rescue nil }
    start: passed
    greets: failed | crashed | lost | greet.rb:2

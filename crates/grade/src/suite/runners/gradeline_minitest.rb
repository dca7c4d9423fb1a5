# frozen_string_literal: true

# Lists or runs the cases of one minitest file. runner.rs describes the plan and the events.

require "json"
require "stringio"

module GradelineSuite
  MAX_TEXT = 4000
  FOLDER = File.join(Dir.pwd, "")
  PROCESS = Process.pid
  EVENTS = File.open(File.join(ENV.fetch("TMPDIR"), ".gradeline-events"), "a")

  # Stands in for the student's classes, so that the cases can be listed with no model.
  module StandIn
    def method_missing(name, *)
      raise TypeError, "the cases depend on what #{self} holds" if name.match?(/\Aeach|\Amap\z/)

      name.start_with?("to_") ? super : self
    end

    def new(*)
      self
    end

    def self.install
      missing = ->(name) { const_set(name, Class.new.extend(StandIn)) }
      Module.define_method(:const_missing, &missing)
      Module.prepend(Module.new { def include(*all); all.any?(StandIn) ? self : super; end })
      Kernel.define_method(:require_relative) do |name|
        require File.expand_path(name, File.dirname(caller_locations(1, 1).first.absolute_path))
      end
      Object.prepend(Module.new do
        %i[require load].each do |loader|
          define_method(loader) do |*given|
            super(*given)
          rescue LoadError
            false
          end
        end
      end)
    end
  end

  class << self
    def tell(event, **fields)
      EVENTS.syswrite("#{JSON.generate({ event: event, **fields })}\n") if Process.pid == PROCESS
    end

    def text(words)
      words.to_s.dup.force_encoding("UTF-8").scrub.gsub(FOLDER, "")[0, MAX_TEXT]
    end

    def problem_of(error)
      error = error.error if error.is_a?(Minitest::UnexpectedError)
      kind = { Minitest::Skip => "skip", Minitest::Assertion => "assertion", SystemExit => "exit" }
             .find { |type, _| error.is_a?(type) }&.last
      frames = (error.backtrace || []).first(200).map { |it| text(it) }.grep_v(%r{\A[/<]})
      first, rest = text(error.message).split("\n", 2)
      lines = ["#{frames.first || "test:1:in `test'"}: #{first} (#{error.class})", *rest]
      lines = [text(error.message)] if error.is_a?(SyntaxError)
      places = [*(lines if error.is_a?(SyntaxError)), *frames].filter_map do |frame|
        frame.match(/\A(.+?):(\d+)/) { |it| [it[1], it[2].to_i] }
      end
      trace = [*lines, *frames.drop(1).first(8).map { |it| "\tfrom #{it}" }].join("\n")
      { kind: kind || "crash", message: text(error.message), trace: trace, places: places }
    end

    def load_framework
      require "minitest"
      # The cases are run here, and not again at exit.
      Minitest.class_variable_set(:@@installed_at_exit, true)
      require "minitest/autorun"
      Minitest.seed = rand(0xFFFF) if Minitest.respond_to?(:seed=)
      tell("ready")
    rescue LoadError
      tell("no-framework")
      raise
    end

    def load_file(file)
      folders = [File.dirname(file), "lib", "test", "."]
      $LOAD_PATH.unshift(*folders.map { |it| File.expand_path(it) })
      load File.expand_path(file)
      tell("loaded")
      true
    rescue Exception => e
      tell("outside", key: "", problem: problem_of(e))
      false
    end

    # Each is a key, an id, a class and a method.
    def cases
      counts = Hash.new(0)
      Minitest::Runnable.runnables.flat_map do |owner|
        owner.runnable_methods.sort.map do |method|
          id = text("#{owner}.#{method}").tr("\n", " ")
          ["#{id}##{counts[id] += 1}", id, owner, method]
        end
      end
    end

    def run_case(key, owner, method)
      tell("begin", key: key)
      $stdout = printed = StringIO.new
      failure = begin
        owner.new(method).run.failure
      rescue Exception => e
        e
      end
      $stdout = STDOUT
      tell("end", key: key, problem: failure && problem_of(failure), output: text(printed.string))
      failure.nil? || failure.is_a?(Minitest::Skip)
    end

    def main
      mode, file, *keys = $stdin.read.force_encoding("UTF-8").split("\n")
      load_framework
      StandIn.install if mode == "list-alone"
      (load_file(file) ? cases : []).each do |key, id, owner, method|
        if mode.start_with?("list")
          tell("case", key: key, id: id, name: id.sub(/\.test_\d{4}_/, " "))
        elsif mode == "all" || keys.include?(key)
          break if !run_case(key, owner, method) && mode == "all"
        end
      end
      tell("done")
      exit!(0)
    end
  end
end

GradelineSuite.main

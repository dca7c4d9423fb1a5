# frozen_string_literal: true

# Loads a Ruby file without running its main part, then calls its methods on request.

require "json"

module GradelineCalls
  CALLS = File.join(ENV.fetch("TMPDIR"), ".gradeline-calls")
  OUTCOMES = File.join(ENV.fetch("TMPDIR"), ".gradeline-outcomes")
  MAX_DEPTH = 40

  # Ends the loading of a file that starts its program unguarded, at its first read.
  module StopAtInput
    %i[gets readline readlines read getc getch].each do |name|
      define_method(name) do |*args, **options|
        GradelineCalls.loading ? throw(:asked_for_input) : super(*args, **options)
      end
    end
  end

  module StopAtGets
    private def gets(*args, **options)
      GradelineCalls.loading ? throw(:asked_for_input) : super
    end
  end

  class << self
    attr_accessor :loading

    def load_quietly(path)
      STDIN.singleton_class.prepend(StopAtInput)
      Object.prepend(StopAtGets)
      screen = STDOUT.dup
      STDOUT.reopen(File::NULL, "w")
      self.loading = true
      catch(:asked_for_input) { require File.expand_path(path) }
    rescue SystemExit
      nil
    ensure
      self.loading = false
      STDOUT.reopen(screen)
      STDOUT.sync = true
    end

    def plain(value, depth = 0)
      case depth < MAX_DEPTH ? value : "..."
      when nil, true, false, Integer then value
      when Float then value.finite? ? value : value.to_s
      when String, Symbol then value.to_s.dup.force_encoding("UTF-8").scrub
      when Array then value.map { |item| plain(item, depth + 1) }
      when Hash then value.to_h { |key, item| [plain(key.to_s), plain(item, depth + 1)] }
      else plain(value.inspect)
      end
    end

    def evaluate(call)
      return TOPLEVEL_BINDING.eval(call, "<call>") if call.is_a?(String)

      owner, _, name = call["name"].rpartition(".")
      TOPLEVEL_BINDING.eval(owner.empty? ? "self" : owner, "<call>").send(name, *call["args"])
    end

    def outcome(call)
      value = evaluate(call)
      { value: plain(value), shown: plain(value.inspect) }
    rescue StandardError, ScriptError, SystemStackError => error
      own = (error.backtrace || []).reject { |frame| frame.start_with?(__FILE__, "<call>") }
      first = "#{own.first || "<call>:1:in `call'"}: #{error.message.lines.first&.chomp} (#{error.class})"
      missing = error.name.to_s if error.is_a?(NameError) && own.empty?
      { trace: plain([first, *own.drop(1).first(20)].join("\n\tfrom ")), missing: missing }
    end

    def serve
      keyboard = STDIN.dup
      loop do
        # This shows nothing, but output makes the grader look at once.
        STDOUT.write("\0")
        keyboard.sysread(1)
        next unless File.exist?(CALLS)

        calls = JSON.parse(File.read(CALLS))
        File.delete(CALLS)
        outcomes = calls.map { |call| outcome(call) }
        STDOUT.flush
        File.write(OUTCOMES, JSON.generate(outcomes))
      end
    rescue EOFError
      nil
    end
  end
end

GradelineCalls.load_quietly(ARGV.shift)
GradelineCalls.serve

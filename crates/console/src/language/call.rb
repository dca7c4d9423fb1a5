# frozen_string_literal: true

# Loads a Ruby file without running its main part, then calls its methods on request.

require "json"

module GradelineCalls
  CALLS = File.join(ENV.fetch("TMPDIR"), ".gradeline-calls")
  OUTCOMES = File.join(ENV.fetch("TMPDIR"), ".gradeline-outcomes")
  INPUT = File.join(ENV.fetch("TMPDIR"), ".gradeline-stdin")
  FOLDER = Dir.pwd
  MAX_DEPTH = 90
  # Objects in one value whose fields are written. Shared parts would multiply without a limit.
  MAX_OPENED = 5000
  # Every object that the grader has seen, so that a player can use it again.
  OBJECTS = []

  # Ends the loading of a file that starts its program unguarded, at its first read.
  module StopAtInput
    %i[gets readline readlines read getc getch].each do |name|
      define_method(name) do |*args, **options|
        GradelineCalls.loading ? throw(:asked_for_input, caller_locations) : super(*args, **options)
      end
    end
  end

  module StopAtGets
    private def gets(*args, **options)
      GradelineCalls.loading ? throw(:asked_for_input, caller_locations) : super
    end
  end

  # Writes one value, in the notation that session/call.rs describes.
  class Writer
    def self.text(string)
      string.to_s.dup.force_encoding("UTF-8").scrub
    end

    def self.shown(value)
      text(value.inspect)
    rescue StandardError, SystemStackError
      "#<object>"
    end

    def initialize
      @enclosing = []
      @opened = 0
    end

    def write(value)
      case value
      when NilClass, TrueClass, FalseClass then value
      when Integer then value.abs < 2**53 ? value : ["int", value.to_s(16)]
      when Float then ["float", value.to_s]
      when String then Writer.text(String.new(value))
      when Symbol then ["symbol", Writer.text(value)]
      else within(value.__id__) { compound(value) }
      end
    end

    private

    def within(id)
      return "..." if @enclosing.include?(id) || @enclosing.size >= MAX_DEPTH

      @enclosing.push(id)
      yield.tap { @enclosing.pop }
    end

    def compound(value)
      return ["list", *Array.new(value).map { |item| write(item) }] if Array === value
      return ["dict", *value.to_a.flatten(1).map { |part| write(part) }] if Hash === value
      return ["set", *value.map { |item| write(item) }] if defined?(::Set) && ::Set === value

      object(value)
    end

    def object(value)
      kind = Kernel.instance_method(:class).bind_call(value)
      home = kind.name && Object.const_source_location(kind.name)&.first
      is_own = home.to_s.start_with?(FOLDER)
      number = (OBJECTS << value).size - 1
      equal = write(value.to_f) if %w[Rational BigDecimal].include?(kind.name)
      fields = write(is_own && (@opened += 1) <= MAX_OPENED ? fields_of(value) : {})
      ["object", kind.name.to_s, Writer.shown(value), number, is_own, equal, fields]
    end

    def fields_of(value)
      is_record = Struct === value || (defined?(::Data) && ::Data === value)
      return value.to_h.transform_keys(&:to_s) if is_record

      value.instance_variables.to_h { |name| [name[1..], value.instance_variable_get(name)] }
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
      stop = load_until_played(path)&.reverse&.find { |frame| frame.absolute_path == path }
      define_rest(path, stop.lineno) if stop
    ensure
      self.loading = false
      STDOUT.reopen(screen)
      STDOUT.sync = true
    end

    # Gives the frames at which the file started to play its program, if it did.
    def load_until_played(path)
      catch(:asked_for_input) { require(path).then { nil } }
    rescue SystemExit, Errno::ENOENT => error
      error.backtrace_locations
    rescue TypeError, NoMethodError, ArgumentError, IndexError => error
      # These are what comes of a missing argument.
      File.binread(path).include?("ARGV") ? error.backtrace_locations : raise
    end

    # Runs the definitions that stand below the line where loading stopped.
    def define_rest(path, line)
      body = RubyVM::AbstractSyntaxTree.parse_file(path).children.last
      lines = File.readlines(path)
      (body.type == :BLOCK ? body.children.compact : []).each do |node|
        next unless node.first_lineno > line && %i[DEFN DEFS CLASS MODULE CDECL].include?(node.type)

        source = lines[(node.first_lineno - 1)...node.last_lineno].join
        catch(:asked_for_input) { TOPLEVEL_BINDING.eval(source, path, node.first_lineno) }
      rescue StandardError, SyntaxError
        next # It may have needed what the program would have set.
      end
    end

    def outcome(call)
      mode, source = call[0], call[1..]
      return {} if mode == "c"

      if mode == "p"
        STDIN.reopen(INPUT)
        $stderr = File.open(File::NULL, "w")
      end
      value = TOPLEVEL_BINDING.eval(source, "<call>")
      { value: Writer.new.write(value), shown: Writer.shown(value) }
    rescue SystemExit, SignalException
      raise
    rescue Exception => error
      is_ours = error.is_a?(SyntaxError) && error.message.start_with?("<call>")
      is_ours ? { mistake: "it is not valid Ruby: #{error.message.lines.first.chomp}" } : raised(error)
    end

    def raised(error)
      own = (error.backtrace || []).reject { |frame| frame.start_with?(__FILE__, "<call>") }
      message = error.message.lines.first&.chomp
      first = "#{own.first || "<call>:1:in `call'"}: #{message} (#{error.class})"
      {
        trace: Writer.text([first, *own.drop(1).first(20)].join("\n\tfrom ")),
        classes: error.class.ancestors.grep(Class).take_while { |it| it != Object }.filter_map(&:name),
        shown: Writer.text("#{error.class}: #{message}"),
        missing: (error.name.to_s if error.is_a?(NameError) && own.empty?)
      }
    end

    def serve
      keyboard = STDIN.dup
      loop do
        # This shows nothing, but output makes the grader look at once.
        STDOUT.write("\0")
        keyboard.sysread(1)
        next unless File.exist?(CALLS)

        calls = File.read(CALLS, encoding: "UTF-8").split("\0")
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

# A warm parent pauses here, so nothing before this line may touch the program's files.
File.exist?(ARGV.first)
GradelineCalls.load_quietly(File.realpath(ARGV.shift))
GradelineCalls.serve

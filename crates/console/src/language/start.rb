# frozen_string_literal: true

# Loaded before every Ruby program, through RUBYOPT.

# An interpreter's warnings are not the program's output; what it prints with `warn` is.
def Warning.warn(message, **)
  $stderr.write(message) unless message.match?(/\A[^\n]*:\d+: warning: |\Awarning: /)
end

# Ruby mixes the process id and addresses into its seeds, and containers let us fix neither.
if ENV["GRADELINE_SEED"]
  seeds = Random.new(ENV["GRADELINE_SEED"].to_i ^ Random.urandom(8).unpack1("Q"))
  Random.srand(seeds.rand(1 << 128))
  Random.define_singleton_method(:new_seed) { seeds.rand(1 << 128) }
  Random.prepend(Module.new { def initialize(seed = Random.new_seed); super(seed); end })
  reseed = Random.method(:srand)
  Random.define_singleton_method(:srand) { |seed = Random.new_seed| reseed.call(seed) }
  Object.class_eval { private define_method(:srand) { |*seed| Random.srand(*seed) } }
end

# An exception that ends a thread is no crash if it reaches another thread, as through `join`.
raisers = ObjectSpace::WeakMap.new
TracePoint.trace(:raise) do |point|
  raiser = raisers[point.raised_exception]
  next if raiser == Thread.current || raiser == :joined

  raisers[point.raised_exception] = raiser ? :joined : Thread.current
  File.write("#{ENV["TMPDIR"]}/.gradeline-joins", ".", mode: "a") if raiser&.report_on_exception
end

# RubyGems takes three quarters of Ruby's start, so it is loaded only once something needs it.
unless defined?(Gem)
  autoload :Gem, "rubygems"
  autoload :RbConfig, "rbconfig"
  autoload :Monitor, "monitor"

  module Kernel
    alias_method :require_without_gems, :require

    def require(name)
      require_without_gems(name)
    rescue LoadError => error
      raise if error.path != name || $gradeline_tried_gems

      $gradeline_tried_gems = true
      require_without_gems("rubygems")
      require(name)
    end

    def gem(*wanted)
      require_without_gems("rubygems")
      gem(*wanted)
    end

    private :require, :require_without_gems, :gem
  end
end

# Python runs a sitecustomize.py among an assignment's stand-ins; this is the same for Ruby.
customize = File.join(__dir__, "stand-ins", "sitecustomize.rb")
load customize if File.exist?(customize)

# frozen_string_literal: true

# Stands in for the byebug gem. Loading it does nothing, and a breakpoint shows byebug's prompt.
module Kernel
  def byebug
    place = caller_locations(1, 1).first
    $stdout.print "\nFrom: #{place.path}:#{place.lineno}\n\n(byebug) "
    $stdin.gets
    nil
  end
  alias debugger byebug
end

# frozen_string_literal: true

# Stands in for the rainbow gem's refinement. Every file gets the styles, with `using` or without.
require "colorize"
require "rainbow/ext/string"

module Rainbow
  refine(String) { alias_method :bg, :background }
end

# frozen_string_literal: true

# Stands in for the rainbow gem's methods on every String.
require "rainbow"

class String
  %i[color foreground background bright faint italic underline blink inverse hide cross_out
     strike reset].each { |style| define_method(style) { |*| dup } }
end

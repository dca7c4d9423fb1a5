# frozen_string_literal: true

# Stands in for the colorize gem's own class of strings.
require "colorize"

class ColorizedString < String
  def self.[](text)
    new(text)
  end
end

# frozen_string_literal: true

# Stands in for the pry-byebug gem.
require "pry"

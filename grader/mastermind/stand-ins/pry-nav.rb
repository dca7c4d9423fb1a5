# frozen_string_literal: true

# Stands in for the pry-nav gem.
require "pry"

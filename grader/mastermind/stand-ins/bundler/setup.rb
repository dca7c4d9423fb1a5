# frozen_string_literal: true

# Bundler would insist on every gem of the Gemfile, even those that only the tests use.

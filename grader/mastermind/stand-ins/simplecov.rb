# frozen_string_literal: true

# Stands in for the simplecov gem, which belongs in tests but strays into programs.
module SimpleCov
  def self.start(*); end
end

# frozen_string_literal: true

# Stands in for the pry gem. Loading it does nothing, and a breakpoint shows pry's prompt.

# The gem loads these, and programs come to rely on that without knowing.
{ Date: "date", Forwardable: "forwardable", OpenStruct: "ostruct", Pathname: "pathname",
  Set: "set", StringIO: "stringio" }.each { |name, file| autoload(name, file) }

class Object
  def pry(*)
    place = caller_locations(1, 1).first
    $stdout.print "\nFrom: #{place.path}:#{place.lineno}\n\n[1] pry(main)> "
    $stdin.gets
    nil
  end
end

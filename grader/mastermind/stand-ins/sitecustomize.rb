# frozen_string_literal: true

# Lets a program require a gem that is not installed, as long as it never uses it.
module UnusedGems
  SKIPPED = []
  FOLDER = File.realpath(Dir.pwd)

  # Whether the student meant a gem, and has no plan of their own for its absence.
  def self.skips?(name, place)
    source = place&.absolute_path
    return false if name.start_with?(".", "/") || !source&.start_with?("#{FOLDER}/")
    return false if File.binread(source).match?(/rescue\b.*\b(LoadError|ScriptError|Exception)\b/n)

    Dir.glob("**/#{File.basename(name, '.rb')}.rb", base: FOLDER).empty?
  end

  # Whether a gem could have defined what the program found missing.
  def self.explains?(error)
    error.is_a?(NameError) && !error.message.match?(/ for nil\b/)
  end

  private

  def require(name)
    super
  rescue LoadError => error
    raise unless error.path == name && UnusedGems.skips?(name, caller_locations.find { |it| it.path != __FILE__ })

    SKIPPED << error
    false
  end
end

Object.prepend(UnusedGems)

# The gem was needed after all. That is for a person to settle, and is not the student's crash.
at_exit do
  if UnusedGems::SKIPPED.any? && UnusedGems.explains?($!)
    named = UnusedGems::SKIPPED.find { |it| it.path.delete("_-").include?($!.name.to_s.downcase) }
    $stdout.flush
    $stderr.print((named || UnusedGems::SKIPPED.last).full_message(highlight: false))
    exit!(1)
  end
end

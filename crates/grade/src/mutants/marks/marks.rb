# Stands before the first marked statement of each file in a marked copy of a model.
unless defined?(GRADELINE_MARKS)
  GRADELINE_MARKS = {}

  def gradeline_mark(place)
    return if GRADELINE_MARKS[place]

    GRADELINE_MARKS[place] = true
    File.write("#{ENV['TMPDIR']}/.gradeline-marks", "#{place}\n", mode: "a")
    nil
  end

  def gradeline_compare(place, outcome, *edges)
    gradeline_mark(outcome ? place + 1 : place)
    edges.each_with_index { |edge, index| gradeline_mark(place + 2 + index) if edge }
    outcome
  end
end

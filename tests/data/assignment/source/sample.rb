# Many ways to define a method.
class Game
  attr_reader :secret

  def initialize
    @secret = "RGBY"
  end

  # Starts one.
  def self.start = new

  # Scores a guess.
  def guess(letters, quiet = false, &block)
    # A comment is not counted.
    @last = letters

    if block && !quiet
      block.call(letters)
    end
  end

  def won?
    @last == secret
  end

  alias try guess
end

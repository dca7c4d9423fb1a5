# frozen_string_literal: true

# Stands in for the rainbow gem: any style, of its hundreds, leaves the text as it is.
module Rainbow
  singleton_class.attr_accessor :enabled

  class Presenter < String
    def method_missing(name, *)
      name.to_s.start_with?("to_") ? super : self
    end
  end
end

def Rainbow(text)
  Rainbow::Presenter.new(text.to_s)
end

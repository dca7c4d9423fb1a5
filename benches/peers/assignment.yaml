# The checks of with_check50.py and with_pexpect.py, as dialogues.
version: 1
name: Math game dialogues
run: python3 pa4_math_game.py
tests:
  - id: declines
    dialogue: |
      Do you want to play a game [yes/no]? <<no>>
      ...
  - id: feedback
    call: query_equation("5+9+7")
    dialogue: |
      5+9+7 = <<25>>
      Keep trying.
      5+9+7 = <<24>>
      Keep trying.
      5+9+7 = <<23>>
      Close. Try again.
      5+9+7 = <<19>>
      Close. Try again.
      5+9+7 = <<18>>
      Keep trying.
      5+9+7 = <<21>>
      Correct!
  - id: negative
    call: query_equation("10-9*7")
    dialogue: |
      10-9*7 = <<53>>
      Keep trying.
      10-9*7 = <<-53>>
      Correct!
  - id: timed
    think: 1100ms
    dialogue: |
      Do you want to play a game [yes/no]? <<yes>>
      How long do you want to play for [seconds]? <<1>>
      {{eq}} = <<= calc(eq)>>
      Correct!
      You got 1 correct in {{seconds:float}} seconds.
    assert: ["seconds > 1.05"]

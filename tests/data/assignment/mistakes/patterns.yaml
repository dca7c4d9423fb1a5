run: python3 main.py
replies:
  - {when: "(level", send: 1}
  - {when: "(?P<first>a)", send: "{{= frist}}"}
tests:
  - id: a
    dialogue: |

      Né {{n:integer}} {{two words}}
      Open <<yes
      {{r:/[a/}} and {{unclosed
      {{eq}} = <<= calc(qe)>>
      > <<1>> more
  - id: b
    stdout: "{{seconds:float}}"
    assert:
      - secnds > 1
      - seconds >
      - len(seconds) == result
      - seconds | rnd == seconds.lower()

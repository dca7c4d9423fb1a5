version: 1
build: javac Fees.java
run: java Fees
tests:
  - {id: hour-begun, dialogue: "Minutes: <<61>>\nFee: $4"}
  - {id: limit, dialogue: "Minutes: <<1000>>\nFee: $15"}

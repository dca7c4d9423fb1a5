version: 1
entry: Fees.java
tests:
  - {id: hour-begun, call: fee(61), returns: 4}

version: 1
entry: Fees.java
tests:
  - {id: unit, suite: FeesTest.java}

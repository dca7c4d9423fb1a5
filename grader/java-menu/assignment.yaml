# yaml-language-server: $schema=../../schema/assignment.schema.json
# A to-do list behind a menu, in TodoList.java. Shows a build step and dialogues.
version: 1
name: To-do list
build: javac TodoList.java
run: java TodoList
tests:
  - id: menu
    name: Prints the menu and quits
    tags: [wording]
    dialogue: |
      1) Add  2) List  3) Done  4) Quit
      Choice: <<4>>
      Goodbye.

  - id: bad-choice
    name: Asks again after a choice that is not on the menu
    tags: [behaviour]
    exit: waiting
    dialogue: |
      ...
      <<seven>>
      ...

  - id: add
    name: Lists tasks in the order that they were added
    points: 2
    tags: [behaviour]
    match: loose
    exit: waiting
    dialogue: |
      ...
      <<1>>
      ...
      <<Buy milk>>
      ...
      <<1>>
      ...
      <<Walk the dog>>
      ...
      <<2>>
      ...
      1. Buy milk
      2. Walk the dog
      ...

  - id: done
    name: Removes the task with the number that is shown
    points: 2
    tags: [behaviour]
    needs: [add]
    hint: The list is numbered from 1, but Java counts from 0.
    match: loose
    exit: waiting
    dialogue: |
      ...
      <<1>>
      ...
      <<Buy milk>>
      ...
      <<1>>
      ...
      <<Walk the dog>>
      ...
      <<1>>
      ...
      <<Call home>>
      ...
      <<3>>
      ...
      <<2>>
      ...
      <<2>>
      ...
      1. Buy milk
      2. Call home
      ...

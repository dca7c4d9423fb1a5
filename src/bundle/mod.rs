//! Writes a Gradescope autograder.

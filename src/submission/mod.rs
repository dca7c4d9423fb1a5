//! Turns folders and archives into students and files.

//! The live game.

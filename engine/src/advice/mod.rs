//! Advice, all made by running simulations.

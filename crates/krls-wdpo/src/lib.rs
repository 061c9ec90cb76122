//! Kernel least squares and the wild dog pack optimiser.

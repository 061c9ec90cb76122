//! Binary hashing, block histograms and spatial pyramid pooling.

//! Fourier-Gabor features and their selection by signal-to-noise ratio.

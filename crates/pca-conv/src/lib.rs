//! PCA filter learning and convolution stages for PCANet and its relatives.

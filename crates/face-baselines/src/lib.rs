//! Classic face classifiers: PCA, LDA, ICA, SVM and sparse representation.

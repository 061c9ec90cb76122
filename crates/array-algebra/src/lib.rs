//! Dense products and decompositions over ndarray, with the same bits at any thread count.

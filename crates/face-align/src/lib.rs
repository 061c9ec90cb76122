//! Finding and aligning faces in whole photos.

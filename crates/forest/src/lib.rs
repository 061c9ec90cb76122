//! Random forests for wide data with many classes.

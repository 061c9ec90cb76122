//! Fuzzy c-means, and deleting or mending anomalous samples.

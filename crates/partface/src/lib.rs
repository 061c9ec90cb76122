//! Face recognition from a few photos a person, even with most of the face covered.

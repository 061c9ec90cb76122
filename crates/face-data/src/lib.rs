//! Face images and data sets, splits and synthetic occlusion.

//! Finds the direction in which a few points spread most.

use array_algebra::{gram, symmetric_eigen};
use ndarray::array;

fn main() -> Result<(), array_algebra::Error> {
    let points = array![[2.0, 1.1], [-2.0, -0.9], [4.0, 1.9], [-4.0, -2.1]];
    let eigen = symmetric_eigen(gram(points.t()).view())?;
    println!("principal axis: {:.3}", eigen.vectors.column(0));
    Ok(())
}

//! Trains a network of two layers with tensors, on classes that no straight line separates.

mod network;

use ferrocl::prelude::*;
use network::Network;

/// Points in the plane, whose class is whether their coordinates have one sign.
fn samples(count: usize, random: &mut Philox) -> (Tensor<f32>, Tensor<i64>) {
    let points = Tensor::<f32>::random_normal([count, 2], random);
    let labels = (points.slice((.., 0)) * points.slice((.., 1))).gt(0.0).cast();
    (points, labels)
}

fn main() -> ferrocl::Result<()> {
    with_default(|| {
        let random = &mut Philox::new(1);
        let ((points, labels), (unseen, answers)) =
            (samples(1_000, random), samples(1_000, random));

        let mut network = Network::new([2, 32, 2], random);
        network.train(&points, &labels, 200, 0.5)?;

        let accuracy = network.accuracy(&unseen, &answers)?;
        assert!(accuracy > 0.95, "the accuracy is {accuracy}");
        println!("It classifies {:.1}% of new points correctly.", 100.0 * accuracy);
        Ok(())
    })
}

//! k-means with tensors: finds the centres around which random points were scattered.

mod kmeans;

use ferrocl::prelude::*;

const CLUSTERS: usize = 8;
const EACH: usize = 2_000;
const DIMENSIONS: usize = 12;

fn main() -> ferrocl::Result<()> {
    with_default(|| {
        let random = &mut Philox::new(1);
        let truth = Tensor::<f32>::random_normal([CLUSTERS, DIMENSIONS], random) * 10.0;
        let noise = Tensor::random_normal([EACH, CLUSTERS, DIMENSIONS], random);
        let points = (noise + &truth).reshape([EACH * CLUSTERS, DIMENSIONS]).eval()?;

        let centres = kmeans::cluster(&points, points.slice(..CLUSTERS), 5)?;

        // The mean of so many points is this close to their centre.
        let error = (&centres - &truth).abs().max().item()?;
        assert!(error < 5.0 / (EACH as f32).sqrt(), "a centre is off by {error}");
        println!("The centres, to within {error:.3}:\n{centres:.1}");
        Ok(())
    })
}

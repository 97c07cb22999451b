//! A classifier with one hidden layer.

use ferrocl::prelude::*;

#[derive(Clone)]
struct Layer {
    weights: Tensor<f32>,
    bias: Tensor<f32>,
}

impl Layer {
    fn new(inputs: usize, outputs: usize, random: &mut Philox) -> Self {
        let weights = Tensor::random_normal([inputs, outputs], random) / (inputs as f32).sqrt();
        Self { weights, bias: Tensor::zeros([outputs]) }
    }

    fn apply(&self, input: &Tensor<f32>) -> Tensor<f32> {
        input.matmul(&self.weights) + &self.bias
    }

    /// `slope` is the loss's derivative by each output.
    fn descend(
        &mut self,
        input: &Tensor<f32>,
        slope: &Tensor<f32>,
        rate: f32,
    ) -> ferrocl::Result<()> {
        self.weights -= rate * input.t().matmul(slope);
        self.bias -= rate * slope.sum_axis(0);
        (self.weights, self.bias) = (self.weights.eval()?, self.bias.eval()?);
        Ok(())
    }
}

#[derive(Clone)]
pub struct Network([Layer; 2]);

impl Network {
    pub fn new([inputs, hidden, classes]: [usize; 3], random: &mut Philox) -> Self {
        Self([Layer::new(inputs, hidden, random), Layer::new(hidden, classes, random)])
    }

    /// The hidden layer and the probability of each class, for each row of `x`.
    fn forward(&self, x: &Tensor<f32>) -> (Tensor<f32>, Tensor<f32>) {
        let hidden = self.0[0].apply(x).maximum(0.0);
        let scores = self.0[1].apply(&hidden);
        let e = (&scores - scores.max_axis(1).insert_axis(1)).exp();
        (hidden, &e / e.sum_axis(1).insert_axis(1))
    }

    /// Gradient descent on the cross entropy.
    pub fn train(
        &mut self,
        x: &Tensor<f32>,
        labels: &Tensor<i64>,
        steps: usize,
        rate: f32,
    ) -> ferrocl::Result<()> {
        let classes = Tensor::<i64>::arange(self.0[1].bias.len()?);
        let wanted = labels.insert_axis(1).eq(classes).cast::<f32>();
        for _ in 0..steps {
            let (hidden, probabilities) = self.forward(x);
            let slope = (probabilities - &wanted) / labels.len()? as f32;
            let hidden_slope = hidden.gt(0.0).select(slope.matmul(self.0[1].weights.t()), 0.0);
            self.0[0].descend(x, &hidden_slope, rate)?;
            self.0[1].descend(&hidden, &slope, rate)?;
        }
        Ok(())
    }

    /// The share of the rows of `x` that it puts in the right class.
    pub fn accuracy(&self, x: &Tensor<f32>, labels: &Tensor<i64>) -> ferrocl::Result<f32> {
        self.forward(x).1.argmax_axis(1).eq(labels).cast::<f32>().mean().item()
    }
}

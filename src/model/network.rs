//! A perceptron with two hidden layers, small enough to run on every doubtful branch.

use serde::Deserialize;

pub const FIRST: usize = 32;
pub const SECOND: usize = 16;
pub const OUTPUTS: usize = 2;

/// A layer has a row of weights for each of its inputs, after a row of biases.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(try_from = "String")]
pub struct Network {
    pub first: Vec<[f32; FIRST]>,
    pub second: Vec<[f32; SECOND]>,
    pub last: Vec<[f32; OUTPUTS]>,
}

impl Network {
    pub fn zeros(inputs: usize) -> Self {
        Self { first: vec![[0.0; _]; inputs + 1], second: vec![[0.0; _]; FIRST + 1], last: vec![[0.0; _]; SECOND + 1] }
    }

    /// Log-odds.
    pub fn apply(&self, inputs: &[f32]) -> [f32; OUTPUTS] {
        debug_assert_eq!(inputs.len() + 1, self.first.len(), "the inputs have changed: train the model again");
        self.layers(inputs).2
    }

    pub fn layers(&self, inputs: &[f32]) -> ([f32; FIRST], [f32; SECOND], [f32; OUTPUTS]) {
        let first = layer(&self.first, inputs).map(|sum| sum.max(0.0));
        let second = layer(&self.second, &first).map(|sum| sum.max(0.0));
        (first, second, layer(&self.last, &second))
    }

    /// In the order of the file.
    pub fn weights_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        let (second, last) = (self.second.as_flattened_mut(), self.last.as_flattened_mut());
        self.first.as_flattened_mut().iter_mut().chain(second).chain(last)
    }
}

fn layer<const WIDTH: usize>(rows: &[[f32; WIDTH]], inputs: &[f32]) -> [f32; WIDTH] {
    let mut sums = rows[0];
    for (row, &input) in rows[1..].iter().zip(inputs) {
        for (sum, weight) in sums.iter_mut().zip(row) {
            *sum += input * weight;
        }
    }
    sums
}

/// The file has whole thousandths.
impl TryFrom<String> for Network {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let numbers = text.split_ascii_whitespace().map(str::parse).collect::<Result<Vec<i32>, _>>();
        let numbers = numbers.map_err(|error| error.to_string())?;
        let of_inputs = numbers.len().checked_sub(Self::zeros(0).weights_mut().count());
        let of_inputs =
            of_inputs.filter(|count| count % FIRST == 0).ok_or("a network has the wrong number of weights")?;
        let mut network = Self::zeros(of_inputs / FIRST);
        network.weights_mut().zip(numbers).for_each(|(weight, number)| *weight = number as f32 / 1000.0);
        Ok(network)
    }
}
